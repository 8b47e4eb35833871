import gc
import weakref

import pytest

from rosa_core import Assistant, RosaError, intake
from rosa_core.ui import limits
from rosa_core.ui.ask.held import HeldPhotos


def test_a_photo_is_freed_some_time_after_its_last_use(label):
    minutes = 0
    held = HeldPhotos(Assistant(), clock=lambda: minutes * 60)
    name = held.add(label())
    for _ in range(3):
        minutes += limits.HOLD_MINUTES - 1
        pixels = weakref.ref(held.scene(name).sides[0].photo.pixels)
    minutes += limits.HOLD_MINUTES
    held.expire()
    gc.collect()
    assert pixels() is None
    with pytest.raises(RosaError, match="send it again"):
        held.scene(name)


@pytest.mark.parametrize(("size", "room"), [(1, limits.MAX_HELD_PHOTOS), (limits.MAX_HELD_BYTES // 100, 100)])
def test_the_oldest_files_make_room(size, room):
    held, file = HeldPhotos(Assistant()), bytes(size)
    names = [held.add(file) for _ in range(room + 2)]
    assert [name in held for name in names] == [False] * 2 + [True] * room


def test_pixels_are_bounded_and_decoded_again_when_needed(label, monkeypatch):
    monkeypatch.setattr(intake, "MAX_OPEN_PIXELS", 640 * 480)
    held = HeldPhotos(Assistant())
    (first,), (second,) = (held.scene(held.add(label(text))).sides for text in ("ONE", "TWO"))
    photo = first.photo
    assert first.photo.pixels is photo.pixels
    assert second.photo.key != photo.key
    assert first.photo.pixels is not photo.pixels
    assert first.photo.key == photo.key


def test_a_dropped_photo_takes_its_text_and_the_models_work_with_it(label, fake_assistant):
    assistant = fake_assistant()
    held = HeldPhotos(assistant)
    name, other = held.add(label("ONE")), held.add(label("TWO"))
    assistant.prepare(held.scene(name))
    key, text, kept = (
        held.scene(name).front.key,
        weakref.ref(held.scene(name).front.document),
        held.scene(other).front.document,
    )
    held.drop(name)
    gc.collect()
    assert (text(), assistant.model.forgotten) == (None, [key])
    assert held.scene(other).front.document is kept


def test_a_file_that_is_no_photo_is_not_kept():
    held = HeldPhotos(Assistant())
    name = held.add(b"a letter")
    with pytest.raises(RosaError, match="not a photo"):
        held.scene(name)
    assert name not in held
