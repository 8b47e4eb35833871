"""A local model behind the `Model` protocol."""

import gc
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar

import torch
from cachetools import TTLCache
from PIL.Image import Image

from rosa_core.decoding.candidates import Candidate, ModelInfo, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.models.local import stock
from rosa_core.models.local.families import UNKNOWN, Prefix
from rosa_core.models.local.machine import KEPT_VIEWS, Room
from rosa_core.models.local.prompts import Prompter
from rosa_core.models.local.sampling import Sample, decode
from rosa_core.models.local.state import State, advance, prefill, rewind, rows_of, stack
from rosa_core.photo.views import Photo, View

KEPT_SECONDS = 600

T = TypeVar("T")


class LocalModel:
    """Reads each view once, keeps what it read, and decodes the samples of all views together."""

    def __init__(self, network: Any, prompter: Prompter, info: ModelInfo, room: Room | None = None) -> None:
        self.network = network
        self.prompter = prompter
        self.info = info
        self.stops = stock.stop_tokens(network, prompter.processor.tokenizer)
        self._room = room or Room()
        share = self._room.kept_bytes // KEPT_VIEWS  # so that a question's views never push each other out
        self._prefixes: TTLCache[str, State] = TTLCache(
            self._room.kept_bytes, KEPT_SECONDS, getsizeof=lambda state: min(state.bytes, share)
        )
        self._keeping = threading.Lock()

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        if self.prompter.family.prefix is not Prefix.NOTHING:
            self._in_batches(views, 1, lambda batch: self._prefixes_of(photo, batch))

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        samples = self._in_batches(views, sampling.count, lambda batch: self.sample(photo, batch, prompt, sampling))
        return [
            Candidate(
                self.prompter.decode([token for token in sample.tokens if token not in self.stops]),
                views[index // sampling.count],
                tuple(sample.logprobs),
                finished=sample.tokens[-1] in self.stops,
            )
            for index, sample in enumerate(samples)
        ]

    def forget(self, key: str | None = None) -> None:
        with self._keeping:
            self._prefixes.expire()
            for view_key in [each for each in self._prefixes if each.startswith(key or "")]:
                self._prefixes.pop(view_key, None)

    @torch.inference_mode()
    def sample(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Sample]:
        """The tokens behind `generate`."""
        family = self.prompter.family
        if family is UNKNOWN:
            return [sample for view in views for sample in self.sample_stock(photo, [view], prompt, sampling)]
        if family.prefix is Prefix.NOTHING:
            state = stack([self._prefill(self._inputs(photo, [view], prompt)) for view in views])
        else:
            state = stack(self._prefixes_of(photo, views))
            unwanted, rest = self.prompter.after_prefix(prompt)
            rewind(state, unwanted)
            advance(self.network, state, torch.tensor([rest] * len(views), device=self.network.device))
        return decode(self.network, state, [sampling.seed_for(photo, view) for view in views], sampling, self.stops)

    @torch.inference_mode()
    def sample_stock(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Sample]:
        """As `sample`, by one call of stock `generate`."""
        seed = sampling.seed_for(photo, views[0])
        return stock.generate(self.network, self._inputs(photo, views, prompt), seed, sampling, self.stops)

    def _inputs(self, photo: Photo, views: Sequence[View], prompt: Prompt) -> Any:
        return self.prompter.inputs([photo.render(view, self.prompter.max_pixels) for view in views], prompt)

    @torch.inference_mode()
    def _prefixes_of(self, photo: Photo, views: Sequence[View]) -> list[State]:
        """A GPU reads views of equal size together. A processor gains nothing by that, and its rounding would vary."""
        with self._keeping:
            states = {view: self._prefixes.get(photo.view_key(view)) for view in views}
        alike: dict[object, dict[View, Image]] = defaultdict(dict)
        for view in (view for view, state in states.items() if state is None):
            image = photo.render(view, self.prompter.max_pixels)
            alike[view if self.info.is_slow else image.size][view] = image
        for images in alike.values():
            read = rows_of(self._prefill(self.prompter.prefix_inputs(list(images.values()))))
            states.update(zip(images, read, strict=True))
            with self._keeping:
                self._prefixes.update(zip(map(photo.view_key, images), read, strict=True))
        return [state for view in views if (state := states[view])]

    def _prefill(self, inputs: Any) -> State:
        inputs = inputs.to(self.network.device, dtype=self.network.dtype)
        return prefill(self.network, inputs, self.prompter.family.carried)

    def _in_batches(self, views: Sequence[View], rows: int, work: Callable[[Sequence[View]], list[T]]) -> list[T]:
        """As many views at once as there is room for, with so many rows each; and fewer if memory still runs out."""
        size = min(len(views), max(1, self._room.rows // rows))
        while size:
            try:
                return list(chain.from_iterable(work(views[at : at + size]) for at in range(0, len(views), size)))
            except Exception as error:
                if not is_out_of_memory(error):
                    raise RosaError("model.failed", cause=type(error).__name__) from error
            # Only here, outside the handler, has the traceback let go of its tensors.
            self.forget()
            gc.collect()
            torch.cuda.empty_cache()
            size //= 2
        if views:
            raise RosaError("model.out_of_memory")
        return []


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception type for it; the CPU and MPS allocators raise RuntimeError."""
    words = ("out of memory", "can't allocate memory", "not enough memory")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(word in str(error) for word in words)
