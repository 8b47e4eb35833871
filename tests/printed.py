"""Print without pixels, and a model that says what it is told to: for testing rules in milliseconds."""

import math
from functools import cache

from PIL import Image

from rosa_core import Assistant
from rosa_core.decoding.candidates import Candidate, ModelInfo
from rosa_core.photo.views import Photo
from rosa_core.reading.lines import Glance, Line
from rosa_core.reading.statements import document_of
from rosa_core.scene import Side
from rosa_core.scheduling import Readers


def line(text, left=0, row=0, *, height=20, flaw=None, bold=False):
    right, top = left + height / 2 * max(len(text), 1), 25 * row
    outline = ((left, top), (right, top), (right, top + height), (left, top + height))
    return Line(text, 0.99, outline, flaw=flaw, stroke=height / (6 if bold else 10))


def column(texts, left=0, row=0):
    """A text may be (text, flaw). One that starts with "#" is bold, and an empty one is a blank line."""
    pairs = [text if isinstance(text, tuple) else (text, None) for text in texts]
    return [
        line(text.lstrip("#"), left, row + index, flaw=flaw, bold=text.startswith("#"))
        for index, (text, flaw) in enumerate(pairs)
        if text
    ]


def grid(rows, pitch=350, row=0):
    return [each for at, texts in enumerate(zip(*rows, strict=True)) for each in column(texts, pitch * at, row)]


def document(*texts):
    return document_of([each for each in texts if isinstance(each, Line)] or column(texts), [0])


class Printed(Side):
    """A faultless photo of these lines. `again` maps a line's text to what it reads as close up."""

    fault = picture_fault = None
    codes = ()

    def __init__(self, *texts, again=()):
        photo = Photo.of(Image.new("RGB", (1200, 1200), "white"))
        super().__init__(lambda: photo, Readers())
        self._document, self._again = document(*texts), dict(again)
        self._found["glance"] = Glance((line("Print"),), (0,), decisive=True)
        _ = self.photo

    @property
    def document(self):
        return self._document

    def read_again(self, line):
        return [self._again.get(line.text, line.text)] * 3


class Scripted:
    """Every view gives these answers. Later calls give those in `then`, if there are any."""

    def __init__(self, *texts, finished=True, probability=0.95, then=(), **info):
        self.info = ModelInfo(
            **{"name": "scripted", "revision": "", "runs_on": "nowhere", "english_only": True, **info}
        )
        self.texts, self.finished, self.probability, self.then = texts, finished, probability, then
        self.prompts, self.prepared = [], []

    def prepare(self, photo, views):
        self.prepared += views

    def generate(self, photo, views, prompt, sampling):
        texts = self.then if self.prompts and self.then else self.texts
        self.prompts.append(prompt)
        logprobs = self.probability and (math.log(self.probability / len(texts)),)
        return [Candidate(text, view, logprobs, self.finished) for view in views for text in texts[: sampling.count]]

    def forget(self, key=None):
        pass


def saying(*texts, **options):
    return _assistant().using(Scripted(*texts, **options))


@cache
def _assistant():
    """Shared, so that the model of meaning loads once."""
    return Assistant()
