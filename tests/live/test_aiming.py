from random import Random

import numpy as np
import pytest
from PIL import Image, ImageFilter

from benchmarks.aiming import Hand, Thing, followed
from benchmarks.drawing import draw_label, table_top
from benchmarks.tins import tin, wrapped_label
from rosa_core import Assistant

LINES = ["Tomato soup", "with basil and cream", "Serves two people", "Net weight 400 g"]


def frame(angle=0, fill=0.7, shift=(0, 0)):
    label = draw_label(LINES, angle=angle, fill=fill, size=(640, 640))
    moved = table_top(label.size, np.random.default_rng(0))
    moved.paste(label, shift)
    return moved


@pytest.mark.parametrize("angle", [0, 90, 180, 275])
@pytest.mark.parametrize(
    ("shift", "cue"), [((-260, 0), "left"), ((260, 0), "right"), ((0, -270), "higher"), ((0, 270), "lower")]
)
def test_directions_are_the_phones_whichever_way_the_text_runs(angle, shift, cue):
    assert Assistant().aim(frame(angle, 0.55, shift)).cue == cue


def test_distance_light_and_shake_have_their_cues():
    frames = {
        None: frame(),
        "further": frame(fill=1.5),
        "closer": frame(fill=0.15),
        "light": frame().point(lambda shade: shade // 6),
        "still": frame().filter(ImageFilter.GaussianBlur(4)),
        "no_print": table_top((640, 480), np.random.default_rng(1)),
    }
    aims = {cue: Assistant().aim(picture) for cue, picture in frames.items()}
    assert [aim.cue for aim in aims.values()] == list(frames)
    assert aims["no_print"].amount <= aims["closer"].amount < aims[None].amount
    assert Assistant().aim(Image.new("RGB", (1, 1), "white")).amount == 0


def test_a_hand_that_follows_the_cues_ends_on_the_whole_print():
    thing, assistant = Thing.of(draw_label(LINES)), Assistant()
    assert [followed(assistant, Hand(thing, Random(seed)), [])[0] for seed in range(6)].count("good") >= 5


def test_a_headline_is_a_whole_title_and_never_a_dose():
    assert Assistant().headline(tin(wrapped_label([["#TOMATO", "#SOUP", "Made in Kent"]]), 0)) == "TOMATO. SOUP."
    assert Assistant().headline(draw_label(["Take 2 tablets daily.", "Elm Pharmacy"])) == "Elm Pharmacy."
