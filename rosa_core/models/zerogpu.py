"""A local model on Hugging Face's ZeroGPU, which lends a GPU to a forked worker for the length of one call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import spaces
from PIL import Image

from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.photo.views import Photo, View


def on_zerogpu(model: Model, max_pixels: int) -> Model:
    return _OnZeroGpu(model, max_pixels)


def declare_unused_gpu() -> None:
    """ZeroGPU stops a Space that declares no GPU function, even one whose model is on another server."""
    spaces.GPU(lambda: None)


def seconds_needed(_photo: Photo, _views: Sequence[View], _prompt: Prompt, sampling: Sampling) -> int:
    """Kept short, since a call is refused when 1.5 times this is more than the visitor has left for the day."""
    return min(60, 12 + sampling.max_tokens // 10)


@dataclass(frozen=True, eq=False)
class _Rendered(Photo):
    """A photo's views without the photo, so that the visitor is charged for neither sending nor turning it."""

    views: Mapping[View, Image.Image] = field(default_factory=dict)

    @classmethod
    def with_views(cls, photo: Photo, views: Sequence[View], max_pixels: int) -> "_Rendered":
        images = {view: photo.render(view, max_pixels) for view in views}
        return cls(Image.new("RGB", (1, 1)), photo.key, photo.turn, views=images)

    def render(self, view: View, max_pixels: int | None = None) -> Image.Image:
        return self.views[view]


class _OnZeroGpu:
    def __init__(self, model: Model, max_pixels: int) -> None:
        self.info, self._max_pixels = model.info, max_pixels

        # A closure, so that the worker inherits the model by the fork and only the arguments are pickled.
        def in_worker(
            photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling
        ) -> list[Candidate] | RosaError:
            try:
                return model.generate(photo, views, prompt, sampling)
            except RosaError as error:
                return error  # of a raised error, ZeroGPU hands back only the name of its class
            finally:
                model.forget()  # the worker may be kept for the next visitor

        self._on_gpu = spaces.GPU(in_worker, duration=seconds_needed)

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        """Nothing: it would spend the visitor's GPU time on work that does not outlive the call."""

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        outcome = self._on_gpu(_Rendered.with_views(photo, views, self._max_pixels), list(views), prompt, sampling)
        if isinstance(outcome, RosaError):
            raise outcome
        return outcome

    def forget(self, key: str | None = None) -> None:
        """Nothing is kept between calls."""
