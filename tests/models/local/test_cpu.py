"""Our CPU kernels against transformers' own."""

import os
import subprocess
import sys

import pytest
import torch

from benchmarks.drawing import draw_label
from rosa_core import runtime
from rosa_core.decoding.candidates import Prompt
from rosa_core.models import load_model
from rosa_core.models.local import cpu, int8, kernels
from rosa_core.models.local.comparison import logprob_pairs, mean_gap
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

pytestmark = pytest.mark.skipif(not cpu.has_fast_kernels(), reason="this processor has none of our kernels")


@pytest.mark.parametrize(("dtype", "limit"), {runtime.cpu_dtype(): 0.06, torch.float32: 1e-3}.items())
def test_the_default_kernels_differ_from_stock_by_rounding_alone(dtype, limit, load_exact, monkeypatch):
    stock = load_exact("smolvlm-256m")
    monkeypatch.setattr(runtime, "cpu_dtype", lambda: dtype)
    ours = load_model(Settings(model="smolvlm-256m", device="cpu"))
    assert kernels.twin_without(ours.network) is None and kernels.twin_without(stock.network)
    photo, prompt = Photo.of(draw_label(["Tomato soup", "400 g"])), Prompt("What does the label say?")
    assert mean_gap(logprob_pairs(ours, stock, photo, [View(0), View(0, (-400, -200, 400, 200))], prompt)) < limit


def int8_error(dtype):
    """The worst token's relative error, on inputs with an outlying channel and an outlying token."""
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(256, 96).to(dtype), torch.randn(2, 40, 256).to(dtype)
    inputs[..., 3] *= 50
    inputs[0, 0] *= 1000
    inputs[1, 0] = 0
    with torch.inference_mode():
        exact, rounded = linear(inputs).float(), int8.Int8Linear(linear, int8.Rounder())(inputs)
    return ((rounded - exact).norm(dim=-1) / exact.norm(dim=-1)).max().item()


@pytest.mark.parametrize("dtype", list(dict.fromkeys([torch.float32, runtime.cpu_dtype()])))
def test_int8_survives_outliers(dtype):
    # Without VNNI the weights have 7 bits.
    assert int8_error(dtype) < (0.03 if int8._weight_limit() == 63 else 0.02)


def test_int8_does_not_overflow_without_vnni():
    code = "from tests.models.local.test_cpu import *; print(int8._weight_limit(), int8_error(torch.float32))"
    variables = {**os.environ, "ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    limit, error = subprocess.check_output([sys.executable, "-c", code], env=variables).split()
    assert int(limit) == 63 and float(error) < 0.03


@pytest.mark.parametrize("mask", [None, torch.arange(20).view(1, 1, 1, 20) < 15])
def test_attention_by_head_is_attention(mask):
    query, key, value = torch.randn(3, 2, 4, 20, 8, generator=torch.Generator().manual_seed(0))
    module = torch.nn.Identity()
    ours, _ = cpu._attend_by_head(module, query, key + 3, value, mask, scaling=0.3, is_causal=False)
    expected = torch.nn.functional.scaled_dot_product_attention(query, key + 3, value, mask, scale=0.3)
    torch.testing.assert_close(ours, expected.transpose(1, 2), atol=1e-5, rtol=0)
