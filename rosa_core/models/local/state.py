"""What a model has read so far, for a batch of rows. All that we assume of transformers' internals is here."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import Cache, DynamicCache


@dataclass
class State:
    cache: Cache
    mask: Tensor  # (rows, tokens), 0 where a row is padded on the left
    position: Tensor  # (rows, 1) of the last token; Qwen's have a further axis in front
    carried: dict[str, Tensor]  # each (rows, 1, ...)
    logits: Tensor  # (rows, vocabulary) for the next token

    @property
    def bytes(self) -> int:
        return self.logits.nbytes + sum(holder[key].nbytes for holder, key in _slots(self.cache))


def prefill(network: Any, inputs: Mapping[str, Tensor], carried: Sequence[str]) -> State:
    """Read an image and the tokens around it."""
    inputs = dict(inputs)
    tokens = inputs.pop("input_ids")
    # Qwen keeps the offsets of the last image on the model, so positions are always passed.
    inputs["position_ids"] = network._prepare_position_ids_for_generation(tokens, inputs)
    inputs.pop("labels", None)
    cache = DynamicCache(config=network.config.get_text_config(decoder=True))
    ready = network.prepare_inputs_for_generation(
        tokens, cache=cache, use_cache=True, is_first_iteration=True, logits_to_keep=1, **inputs
    )
    logits = network(**ready).logits[:, -1]
    last = {name: inputs[name][:, -1:] for name in carried}
    return State(cache, inputs["attention_mask"], ready["position_ids"][..., -1:], last, logits)


def advance(network: Any, state: State, tokens: Tensor) -> None:
    """Read (rows, length) more tokens of text."""
    length = tokens.shape[1]
    positions = state.position + torch.arange(1, length + 1, device=tokens.device)
    state.mask = pad(state.mask, (0, length), value=1)
    state.position = positions[..., -1:]
    state.logits = network(
        input_ids=tokens,
        attention_mask=state.mask,
        position_ids=positions,
        cache=state.cache,
        use_cache=True,
        logits_to_keep=1,
        **{name: value.repeat_interleave(length, dim=1) for name, value in state.carried.items()},
    ).logits[:, -1]


def rewind(state: State, length: int) -> None:
    """Forget the last tokens of text."""
    if length:
        state.cache.crop(-length)
        state.mask = state.mask[:, :-length]
        state.position = state.position - length


def select(state: State, rows: list[int]) -> None:
    """Keep these rows. One that is named twice is forked."""
    if rows == list(range(len(state.mask))):
        return
    index: Any = torch.tensor(rows, device=state.mask.device)
    state.cache.reorder_cache(index)
    state.mask = state.mask[index]
    state.position = state.position.index_select(-2, index)
    state.carried = {name: value[index] for name, value in state.carried.items()}


def stack(states: Sequence[State]) -> State:
    """One batch that shares no memory with its parts, padded on the left."""
    longest = max(states, key=lambda state: state.mask.shape[1])
    stacked = {
        id(holder[key]): _stack_left([part[name] for part, name in slots], axis=-2)
        for (holder, key), *slots in zip(_slots(longest.cache), *(_slots(state.cache) for state in states), strict=True)
    }
    return State(
        copy.deepcopy(longest.cache, memo=stacked),  # the memo puts each stacked tensor in its original's place
        _stack_left([state.mask for state in states], axis=-1),
        torch.cat([state.position for state in states], dim=-2),
        {name: torch.cat([state.carried[name] for state in states]) for name in longest.carried},
        torch.cat([state.logits for state in states]),
    )


def rows_of(state: State) -> list[State]:
    """Each row as a state of its own, which shares no memory with the rest."""

    def row(at: slice) -> State:
        parts = {id(holder[key]): holder[key][at].clone() for holder, key in _slots(state.cache)}
        carried = {name: value[at] for name, value in state.carried.items()}
        cache = copy.deepcopy(state.cache, memo=parts)
        return State(cache, state.mask[at], state.position[..., at, :], carried, state.logits[at].clone())

    return [state] if len(state.mask) == 1 else [row(slice(at, at + 1)) for at in range(len(state.mask))]


def _slots(cache: Cache) -> Iterator[tuple[dict[Any, Any], Any]]:
    """Where the cache keeps a tensor with a row for each sequence: attention's keys and values, or recurrent state."""
    for layer in cache.layers:
        fields = vars(layer)
        yield from ((fields, name) for name in ("keys", "values") if fields.get(name) is not None)
        for states in (fields.get("conv_states", {}), fields.get("recurrent_states", {})):
            yield from ((states, index) for index in states if states[index] is not None)


def _stack_left(tensors: list[Tensor], axis: int) -> Tensor:
    length = max(tensor.shape[axis] for tensor in tensors)
    inner = (0, 0) * (-axis - 1)
    return torch.cat([t if t.shape[axis] == length else pad(t, (*inner, length - t.shape[axis], 0)) for t in tensors])
