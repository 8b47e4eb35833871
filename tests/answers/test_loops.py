import pytest

from rosa_core.answers.loops import without_loops


@pytest.mark.parametrize(
    ("text", "finished", "kept", "cut"),
    [
        ("A red tin. It holds 1000 g.", True, "A red tin. It holds 1000 g.", False),
        ("A red tin. It is round. A red tin. It is round.", True, "A red tin. It is round.", True),
        ("It says soup, soup, soup, soup, so", False, "It says soup", True),
        ("It shows 22 22 22 41.", True, "It shows 22 22 22 41.", False),
        ("It shows" + " 22" * 20, False, "It shows 22", True),
        ("A red tin. It stands on a", False, "A red tin.", True),
    ],
)
def test_a_description_ends_before_it_repeats_or_breaks_off(text, finished, kept, cut):
    assert without_loops(text, finished=finished) == (kept, cut)
