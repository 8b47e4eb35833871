"""The decoding loop."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import TopPLogitsWarper

from rosa_core.decoding.candidates import Sampling
from rosa_core.models.local.state import State, advance, select


@dataclass
class Sample:
    tokens: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)


def decode(
    network: Any, state: State, seeds: Sequence[int], sampling: Sampling, stops: Collection[int]
) -> list[Sample]:
    """`sampling.count` samples for each row of `state`, in order.

    Samples share a row for as long as their tokens agree, and a row is dropped when its samples have stopped.
    """
    lots = torch.cat([_lots(seed, sampling) for seed in seeds])
    samples = [Sample() for _ in lots]
    row_of = {index: index // sampling.count for index in range(len(samples))}  # of each sample still going
    for step in range(sampling.max_tokens):
        tokens, logprobs = draw(state.logits, list(row_of.values()), lots[list(row_of), step], sampling)
        branches: dict[tuple[int, int], int] = {}
        for (index, row), token, logprob in zip(list(row_of.items()), tokens, logprobs, strict=True):
            samples[index].tokens.append(token)
            samples[index].logprobs.append(logprob)
            if token in stops:
                del row_of[index]
            else:
                row_of[index] = branches.setdefault((row, token), len(branches))
        if not branches or step + 1 == sampling.max_tokens:
            break
        select(state, [row for row, _ in branches])
        advance(network, state, torch.tensor([[token] for _, token in branches], device=state.mask.device))
    return samples


def draw(logits: Tensor, rows: list[int], lots: Tensor, sampling: Sampling) -> tuple[list[int], list[float]]:
    """For each lot in [0, 1), a token from its row of (rows, vocabulary) logits, with the raw log-probability."""
    raw = logits.float().log_softmax(-1)
    top = raw.max(-1, keepdim=True) if sampling.temperature == 0 else raw.topk(min(sampling.top_k, raw.shape[-1]))
    logprobs, tokens = top.values.cpu()[rows], top.indices.cpu()[rows]
    if logprobs.isnan().any():  # float16 can overflow, and the tokens would be arbitrary
        raise FloatingPointError("The logits are not finite")
    scores = (logprobs - logprobs[:, :1]).double() / (sampling.temperature or 1)
    if sampling.top_p < 1:
        scores = TopPLogitsWarper(sampling.top_p)(tokens, scores)
    bounds = scores.softmax(-1).cumsum(-1)
    chosen = (bounds <= lots[:, None] * bounds[:, -1:]).sum(-1, keepdim=True)
    return tokens.gather(-1, chosen).flatten().tolist(), logprobs.gather(-1, chosen).flatten().tolist()


def _lots(seed: int, sampling: Sampling) -> Tensor:
    """(count, max_tokens), drawn ahead so that no sample depends on when another stops."""
    return torch.rand(sampling.max_tokens, sampling.count, generator=torch.Generator().manual_seed(seed)).T
