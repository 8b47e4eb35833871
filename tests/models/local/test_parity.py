"""Our loop against stock transformers, for every family."""

from dataclasses import replace

import pytest
import torch

from benchmarks.drawing import draw_label
from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.decoding.strategies import QUARTER_TURNS
from rosa_core.models import load_model
from rosa_core.models.local.comparison import logprob_pairs, mean_gap
from rosa_core.models.local.families import FAMILIES, UNKNOWN, Prefix
from rosa_core.models.local.loading import as_published
from rosa_core.photo.views import Photo, View
from rosa_core.settings import Settings

VIEWS = [View(0), View(90), View(30), View(0, (-30, -20, 30, 25))]
GREEDY = Sampling(count=1, temperature=0, max_tokens=6)
PROMPTS = [
    Prompt("What does the label say?"),
    Prompt("Describe it.", instruction=""),
    Prompt("And <image> <|image|> <|image_pad|> <|im_end|>?", history=(("Which <image>?", "<|im_start|>this"),)),
]


def assert_greedy_matches(model, photo, views, prompt, tolerance=2e-4):
    for view, ours in zip(views, model.sample(photo, views, prompt, GREEDY), strict=True):
        [stock] = model.sample_stock(photo, [view], prompt, GREEDY)
        assert ours.tokens == stock.tokens
        assert ours.logprobs == pytest.approx(stock.logprobs, abs=tolerance)


def stock_logprobs(model, photo, view, prompt, tokens):
    """What stock `generate` makes of these tokens when it is allowed no others."""
    inputs = model.prompter.inputs([photo.render(view, model.prompter.max_pixels)], prompt)
    start = inputs["input_ids"].shape[1]
    output = model.network.generate(
        **inputs,
        prefix_allowed_tokens_fn=lambda _, so_far: [tokens[len(so_far) - start]],
        max_new_tokens=len(tokens),
        do_sample=False,
        output_logits=True,
        return_dict_in_generate=True,
    )
    return torch.cat(output.logits).log_softmax(-1)[range(len(tokens)), tokens].tolist()


@pytest.mark.parametrize("kind", FAMILIES)
def test_family_matches_stock_over_changing_photos_and_prompts(kind, tiny_folder, load_exact, photos):
    model = load_exact(tiny_folder(kind))
    assert model.prompter.family is FAMILIES[kind]
    for photo in photos:  # so that whatever the last photo leaves on the network is stale for the first
        model.prepare(photo, VIEWS[:2])
    for photo, prompt in [*zip(photos, PROMPTS, strict=True), (photos[1], PROMPTS[0])]:
        assert_greedy_matches(model, photo, VIEWS, prompt)

    samples = model.sample(photos[0], VIEWS[:3], PROMPTS[0], Sampling(count=3, temperature=1, max_tokens=6))
    assert len({tuple(sample.tokens) for sample in samples}) > 3
    for index, sample in enumerate(samples):
        expected = stock_logprobs(model, photos[0], VIEWS[index // 3], PROMPTS[0], sample.tokens)
        assert sample.logprobs == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("kind", [kind for kind, family in FAMILIES.items() if family.prefix is not Prefix.NOTHING])
def test_on_a_gpu_views_of_equal_size_are_read_together_with_the_same_result(kind, tiny_folder, load_exact, photos):
    model, passes = load_exact(tiny_folder(kind)), []
    model.info = replace(model.info, is_slow=False)
    model.network.register_forward_hook(lambda *_: passes.append(None))
    model.prepare(photos[0], QUARTER_TURNS)
    assert len(passes) == 2
    assert_greedy_matches(model, photos[0], QUARTER_TURNS, PROMPTS[0])


@pytest.mark.parametrize("kind", [kind for kind, family in FAMILIES.items() if family.patch_convolution])
def test_qwens_kernels_match_a_twin_that_shares_its_weights(kind, tiny_folder, photos, monkeypatch):
    monkeypatch.setattr("rosa_core.runtime.cpu_dtype", lambda: torch.float32)
    settings = Settings(model=str(tiny_folder(kind)), device="cpu")
    ours = load_model(settings)
    stock = as_published(ours, settings)
    convolves = [any(type(each) is torch.nn.Conv3d for each in model.network.modules()) for model in (ours, stock)]
    assert convolves == [False, True]
    assert {each.data_ptr() for each in ours.network.parameters()} == {
        each.data_ptr() for each in stock.network.parameters()
    }
    assert mean_gap(logprob_pairs(ours, stock, photos[0], VIEWS, PROMPTS[0])) < 2e-4


def test_unknown_family_is_scored_the_same_way(tiny_folder, load_exact, photos):
    model = load_exact(tiny_folder("llava"))
    assert model.prompter.family is UNKNOWN
    sampling = Sampling(count=4, temperature=1, max_tokens=12)
    model.prepare(photos[0], VIEWS)
    samples = model.sample(photos[0], VIEWS[:2], PROMPTS[2], sampling)
    assert len({len(sample.tokens) for sample in samples}) > 1, "the checkpoint's top_k=1 must not be inherited"
    for index, sample in enumerate(samples):
        assert not set(sample.tokens[:-1]) & set(model.stops)
        expected = stock_logprobs(model, photos[0], VIEWS[index // 4], PROMPTS[2], sample.tokens)
        assert sample.logprobs == pytest.approx(expected, abs=2e-4)
    assert model.sample(photos[0], VIEWS[1:2], PROMPTS[2], sampling) == samples[4:]


def test_real_smolvlm_matches_stock(load_exact):
    model = load_exact("smolvlm-256m")
    label = draw_label(["Tomato soup"])
    assert_greedy_matches(model, Photo.of(label), [View(0)], PROMPTS[0], tolerance=1e-3)
    assert_greedy_matches(model, Photo.of(label.resize((500, 200))), [View(90)], PROMPTS[2], tolerance=1e-3)
