import os
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw

from benchmarks.drawing import draw_label, font
from rosa_core.paths import ASSETS
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import angle_between, turn_points
from rosa_core.reading.direction import Vote, main_directions
from rosa_core.scene import Side

SOUP = ["Tomato soup", "with basil and cream", "Net weight 400 g"]


def glance(photo):
    return Side.of(photo).glance


@pytest.mark.parametrize("angle", [0, 33, 90, 135, 180, 251])
def test_finds_the_direction_and_the_words_at_any_angle(angle):
    found = glance(open_photo(draw_label(SOUP, angle=angle, seed=angle)))
    assert found.decisive
    assert angle_between(found.angle, -angle) <= 3
    assert found.lines[0].text == "Tomato soup"


def test_a_script_other_than_ascii_votes():
    found = glance(open_photo(draw_label(["Ελληνικός καφές", "παραδοσιακός"], angle=180)))
    assert found.decisive
    assert angle_between(found.angle, 180) <= 3


def test_text_in_two_directions_gives_both():
    both = Image.new("RGB", (1200, 600))
    both.paste(draw_label(SOUP, size=(600, 600)))
    both.paste(
        draw_label(["Green beans", "cut and salted", "Store in a dry place"], angle=90, size=(600, 600)), (600, 0)
    )
    directions = glance(open_photo(both)).directions
    assert sorted(round(angle / 90) % 4 for angle in directions) == [0, 3]


def test_small_print_is_read_from_the_full_resolution():
    photo = open_photo(draw_label(["Lot 48213", "Keep out of the sun"], angle=270, size=(4000, 3000), fill=0.1))
    assert "Keep out of the sun" in [line.text for line in glance(photo).lines]


def test_a_glance_reads_only_part_of_a_dense_page():
    page = Image.new("RGB", (1000, 1400), "white")
    for row in range(40):
        ImageDraw.Draw(page).text(
            (40, 40 + 33 * row), "Every one of these lines is long enough to fill the page", "black", font(26)
        )
    found = glance(open_photo(page))
    assert found.angle == 0
    assert 0 < len(found.lines) < 20


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (640, 480)])
def test_a_blank_photo_has_no_text(size):
    found = glance(open_photo(Image.new("RGB", size, "tan")))
    assert not found.legible
    assert not found.decisive


def test_outlines_follow_the_photo_when_it_is_turned():
    photo = open_photo(draw_label(SOUP))
    title, turned_title = glance(photo).lines[0], glance(photo.turned(90)).lines[0]
    assert turn_points(title.outline, 90) == pytest.approx(turn_points(turned_title.outline, 0), abs=0.01)
    assert max(y for _, y in title.outline) < 0


def test_votes_either_side_of_zero_are_one_direction():
    assert main_directions([Vote(356, 5), Vote(4, 5), Vote(180, 1)]) == ((0,), True)


def test_a_faint_vote_is_not_decisive():
    assert main_directions([Vote(90, 0.4)]) == ((90,), False)


def test_the_finder_leaves_no_usage_report_or_device_id(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    command = [sys.executable, "-c", "from rosa_core.cli import main; main()", "read", ASSETS / "samples" / "soup.jpg"]
    subprocess.run(command, env={**environment, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}, check=True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
