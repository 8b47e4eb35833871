"""Lets the subsets and strategies of one question share the model's work, and charges each what that work cost."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.photo.views import Photo, View


class SharedViews:
    """A `Model` that generates from each view once, whichever turn of the photo it is a view of."""

    def __init__(self, model: Model) -> None:
        self.info = model.info
        self.charged = 0.0  # the seconds that all calls so far would have taken with nothing cached
        self._model = model
        self._kept: dict[tuple[str, Prompt, Sampling], tuple[list[Candidate], float]] = {}

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Nothing is done ahead of the question, where it would go untimed."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        sampling = sampling if sampling.temperature else replace(sampling, seed=0)
        keys = {view: (photo.view_key(view), prompt, sampling) for view in views}
        if new := [view for view, key in keys.items() if key not in self._kept]:
            self._model.forget(photo.key)  # It keeps the views that it has read, which would make them look free.
            started = perf_counter()
            candidates = self._model.generate(photo, new, prompt, sampling)
            seconds = (perf_counter() - started) / len(new)
            for view in new:
                self._kept[keys[view]] = [candidate for candidate in candidates if candidate.view == view], seconds
        self.charged += sum(self._kept[key][1] for key in keys.values())
        return [replace(candidate, view=view) for view in views for candidate in self._kept[keys[view]][0]]

    def forget(self, key: str | None = None) -> None:
        self._kept.clear()
