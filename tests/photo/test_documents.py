import io

import pytest
from PIL import Image

from benchmarks.documents import typeset_pdf
from benchmarks.drawing import draw_label
from rosa_core import Assistant, RosaError
from rosa_core.photo.opening import MAX_PAGES, open_photo
from tests.printed import saying

SCANS = [draw_label(["Northern Water"]), draw_label(["Amount due $86.40"], angle=90, size=(1200, 700))]


def scanned(kind, pages=SCANS):
    file = io.BytesIO()
    first, *others = (page.copy() for page in pages)  # Pillow leaves a format's options on an image
    first.save(file, kind, save_all=True, append_images=others)
    return file.getvalue()


def locked(pdf):
    """It names a password that an empty one does not match."""
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >> /ID [(a) (a)] /Root" % (
        b"o" * 32,
        b"u" * 32,
    )
    return pdf.replace(b"/Root", lock)


@pytest.mark.parametrize(
    "make",
    [lambda: scanned("PDF"), lambda: scanned("TIFF"), lambda: typeset_pdf([["Northern Water"], ["Amount due $86.40"]])],
    ids=["scanned PDF", "TIFF", "typeset PDF"],
)
def test_every_page_is_read_and_asked_about(make):
    file, assistant = make(), saying("86.40")
    reading = assistant.read(file)
    assert (reading.paragraphs, reading.notes) == (("Page 1.\nNorthern Water", "Page 2.\nAmount due $86.40"), ())
    answer = assistant.ask(file, "What do I owe?")
    assert (answer.spoken, answer.certainty, answer.side, answer.advice) == ("Amount due $86.40.", "sure", 1, None)


def test_a_pdf_says_what_can_be_seen_on_it():
    lines = [
        "Password: l1I0O",
        ("Pay $900.00 now", {"color": "white"}),
        ("Pay $700.00 now", {"x": 1.5}),
        ("PAID IN FULL", {"rotation": 8, "y": 0.5, "fontsize": 30}),
    ]
    assert Assistant().read(typeset_pdf([lines])).text.split("\n\n") == ["Password: l1I0O", "PAID IN FULL"]


def test_text_that_is_not_what_its_letters_show_is_read_from_the_pixels(monkeypatch):
    from rosa_core.photo import pdf

    real = pdf._lines
    monkeypatch.setattr(pdf, "_lines", lambda page: [(text[::-1], box) for text, box in real(page)])
    assert Assistant().read(typeset_pdf([["Amount due $86.40"]])).text == "Amount due $86.40"


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (lambda: locked(typeset_pdf([["Secret"]])), "photo.locked"),
        (lambda: typeset_pdf([["Cut"]])[:600], "photo.damaged_document"),
        (lambda: scanned("TIFF")[:-900_000], "photo.damaged"),
        (lambda: scanned("PDF", [Image.new("L", (8, 8))] * (MAX_PAGES + 1)), "photo.too_many_pages"),
        (lambda: scanned("TIFF", [Image.new("1", (8, 8))] * (MAX_PAGES + 1)), "photo.too_many_pages"),
    ],
)
def test_a_locked_damaged_or_overlong_file_gets_one_sentence(make, key):
    with pytest.raises(RosaError) as refusal:
        Assistant().read(make())
    assert refusal.value.key == key


def test_no_page_is_dropped_where_one_photo_is_needed():
    with pytest.raises(RosaError, match="several pages"):
        open_photo(scanned("TIFF"))
