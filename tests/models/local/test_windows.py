"""Batched windows against transformers' loop over them."""

import numpy as np
import pytest
import torch
from PIL import Image

from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.models import load_model
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

GREEDY = Sampling(count=1, temperature=0, max_tokens=4)


def test_batched_windows_match_stock_in_far_fewer_calls(tiny_folder, load_exact):
    stock = load_exact(tiny_folder("qwen2_5_vl"))
    ours = load_model(Settings(model=str(tiny_folder("qwen2_5_vl")), device="cpu"))
    noise = np.random.default_rng(0)
    for size in [(60, 60), (224, 224), (250, 530), (590, 470)]:
        photo = Photo.of(Image.fromarray(noise.integers(0, 256, (*size, 3), dtype=np.uint8)))
        samples, calls = [], []
        for sample in (ours.sample, stock.sample_stock):
            with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
                samples += sample(photo, [View()], Prompt("What is it?"), GREEDY)
            calls.append(sum(event.name == "aten::scaled_dot_product_attention" for event in profile.events()))
        assert samples[0].tokens == samples[1].tokens
        assert samples[0].logprobs == pytest.approx(samples[1].logprobs, abs=2e-4)
    assert calls[0] < 0.6 * calls[1]
