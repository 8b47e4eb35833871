"""transformers' own `generate`, scored as ours is: the way for unknown families, and the yardstick for the rest."""

from collections.abc import Collection
from typing import Any

import torch
from transformers import BatchFeature, GenerationConfig

from rosa_core.decoding.candidates import Sampling
from rosa_core.models.local.sampling import Sample


def stop_tokens(network: Any, tokenizer: Any) -> list[int]:
    declared = network.generation_config.eos_token_id
    tokens = [*(declared if isinstance(declared, list) else [declared]), tokenizer.eos_token_id]
    return [token for token in dict.fromkeys(tokens) if token is not None]


def generate(network: Any, inputs: BatchFeature, seed: int, sampling: Sampling, stops: Collection[int]) -> list[Sample]:
    """`sampling.count` samples for each row of `inputs`, in order."""
    # A checkpoint's own settings, such as top_k=1 or a repetition penalty, would fill in whatever ours leave open.
    special = {name: value for name, value in network.generation_config.to_dict().items() if name.endswith("_token_id")}
    network.generation_config = GenerationConfig(**special)
    drawn = {"temperature": float(sampling.temperature), "top_k": sampling.top_k, "top_p": sampling.top_p}
    options = {"do_sample": True, "num_return_sequences": sampling.count, **drawn} if sampling.temperature else {}
    with torch.random.fork_rng(devices=[network.device] if network.device.type == "cuda" else []):
        torch.manual_seed(seed)
        output = network.generate(
            **inputs.to(network.device, dtype=network.dtype),
            max_new_tokens=sampling.max_tokens,
            eos_token_id=list(stops),
            output_logits=True,
            return_dict_in_generate=True,
            **options,
        )
    tokens = output.sequences[:, -len(output.logits) :]
    logprobs = network.compute_transition_scores(output.sequences, output.logits, normalize_logits=True)
    samples = [_through_stop(*row, stops) for row in zip(tokens.tolist(), logprobs.tolist(), strict=True)]
    return samples if sampling.temperature else [sample for sample in samples for _ in range(sampling.count)]


def _through_stop(tokens: list[int], logprobs: list[float], stops: Collection[int]) -> Sample:
    end = next((index + 1 for index, token in enumerate(tokens) if token in stops), len(tokens))
    return Sample(tokens[:end], logprobs[:end])
