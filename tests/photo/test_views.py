import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rosa_core.photo.views import Photo, View, angle_between, turn_points

seeded = settings(derandomize=True, deadline=None, max_examples=40)
quarters = st.sampled_from([0, 90, 180, 270])


@st.composite
def noise(draw):
    width, height, seed = draw(st.integers(2, 40)), draw(st.integers(2, 40)), draw(st.integers(0, 1000))
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8))


@seeded
@given(noise(), quarters, quarters)
def test_quarter_turns_are_lossless_and_counter_clockwise(image, turn, angle):
    rendered = Photo.of(image).turned(turn).render(View(angle))
    assert np.array_equal(rendered, np.rot90(np.asarray(image), (turn + angle) // 90))


@seeded
@given(noise(), quarters, st.integers(0, 359))
def test_views_of_a_turned_copy_have_the_same_key_and_pixels(image, turn, angle):
    photo, copy = Photo.of(image), Photo.of(image.rotate(turn, expand=True))
    view, same = View(angle, (-3, -2, 4, 5)), View((angle - turn) % 360, (-3, -2, 4, 5))
    assert photo.view_key(view) == copy.view_key(same)
    assert photo.render(view).tobytes() == copy.render(same).tobytes()


@seeded
@given(st.integers(0, 359), quarters, st.integers(-40, 40), st.integers(-30, 30))
def test_a_crop_around_a_turned_point_shows_that_point(angle, turn, x, y):
    image = Image.new("RGB", (120, 100))
    image.paste("red", (60 + x - 3, 50 + y - 3, 60 + x + 3, 50 + y + 3))
    centre_x, centre_y = turn_points([(x, y)], turn + angle)[0].round().astype(int).tolist()
    view = View(angle, (centre_x - 10, centre_y - 10, centre_x + 10, centre_y + 10))
    assert Photo.of(image).turned(turn).render(view).getpixel((10, 10)) == (255, 0, 0)


def test_an_oblique_view_expands_the_canvas_within_the_pixel_limit():
    photo = Photo.of(Image.new("RGB", (400, 300), "white"))
    assert min(photo.render(View(45)).size) > 490
    assert np.prod(photo.render(View(45), max_pixels=10_000).size) <= 10_000


@pytest.mark.parametrize(("one", "other", "between"), [(350, 10, 20), (0, 180, 180), (90, -270, 0)])
def test_angles_wrap_around(one, other, between):
    assert angle_between(one, other) == between
