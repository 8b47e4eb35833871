"""A local model behind the `Model` protocol."""

import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

import torch
from cachetools import TTLCache

from rosa_core.decoding.candidates import Candidate, ModelInfo, Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.models.local import stock
from rosa_core.models.local.families import UNKNOWN, Prefix
from rosa_core.models.local.prompts import Prompter
from rosa_core.models.local.sampling import Sample, decode
from rosa_core.models.local.state import State, advance, prefill, rewind, stack
from rosa_core.photo.views import Photo, View

KEPT_SECONDS = 600
KEPT_BYTES = 128 * 2**20

T = TypeVar("T")


class LocalModel:
    """Reads each view once, keeps what it read, and decodes the samples of all views together."""

    def __init__(self, network: Any, prompter: Prompter, info: ModelInfo, kept_bytes: int = KEPT_BYTES) -> None:
        self.network = network
        self.prompter = prompter
        self.info = info
        self.stops = stock.stop_tokens(network, prompter.processor.tokenizer)
        self._prefixes: TTLCache[str, State] = TTLCache(kept_bytes, KEPT_SECONDS, getsizeof=lambda state: state.bytes)
        self._keeping = threading.Lock()

    def prepare(self, photo: Photo, views: Sequence[View]) -> None:
        if self.prompter.family.prefix is not Prefix.NOTHING:
            self._in_batches(views, lambda batch: [self._prefix(photo, view) for view in batch])

    def generate(self, photo: Photo, views: Sequence[View], prompt: Prompt, sampling: Sampling) -> list[Candidate]:
        samples = self._in_batches(views, lambda batch: self.sample(photo, batch, prompt, sampling))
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
            state = stack([self._prefix(photo, view) for view in views])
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
    def _prefix(self, photo: Photo, view: View) -> State:
        """Each view is read on its own, so that its numbers do not depend on what came with it or before it."""
        key = photo.view_key(view)
        with self._keeping:
            state = self._prefixes.get(key)
        if state is None:
            state = self._prefill(self.prompter.prefix_inputs(photo.render(view, self.prompter.max_pixels)))
            with self._keeping, suppress(ValueError):  # larger than the whole cache
                self._prefixes[key] = state
        return state

    def _prefill(self, inputs: Any) -> State:
        inputs = inputs.to(self.network.device, dtype=self.network.dtype)
        return prefill(self.network, inputs, self.prompter.family.carried)

    def _in_batches(self, views: Sequence[View], work: Callable[[Sequence[View]], list[T]]) -> list[T]:
        """All views at once, or ever fewer at a time while memory runs out."""
        size = len(views)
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
