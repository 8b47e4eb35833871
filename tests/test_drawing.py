from benchmarks.drawing import draw_label

LINES = ["Tomato soup", "400 g"]


def test_the_seed_alone_decides_the_picture():
    assert draw_label(LINES, seed=3) == draw_label(LINES, seed=3) != draw_label(LINES, seed=4)


def test_a_quarter_turn_changes_no_pixel():
    assert draw_label(LINES, angle=110) == draw_label(LINES, angle=20).rotate(90, expand=True)
