"""A local model on Hugging Face's ZeroGPU, which lends a GPU to a forked worker for the length of one call."""

from collections.abc import Sequence

import spaces

from rosa_core.decoding.candidates import Candidate, Model, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.photo.views import Photo, View


def on_zerogpu(model: Model) -> Model:
    return _OnZeroGpu(model)


def seconds_needed(_photo: Photo, _views: Sequence[View], _prompt: Prompt, sampling: Sampling) -> int:
    """Kept short, since a call is refused when it declares more than the visitor has left for the day."""
    return min(60, 12 + sampling.max_tokens // 10)


class _OnZeroGpu:
    def __init__(self, model: Model) -> None:
        self.info = model.info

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
        outcome = self._on_gpu(photo, list(views), prompt, sampling)
        if isinstance(outcome, RosaError):
            raise outcome
        return outcome

    def forget(self, key: str | None = None) -> None:
        """Nothing is kept between calls."""
