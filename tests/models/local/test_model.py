"""Sampling, the cache of views, and what happens when the network fails."""

from collections import Counter

import pytest
import torch

from rosa_core.decoding.candidates import Prompt, Sampling
from rosa_core.errors import RosaError
from rosa_core.models.local.machine import Room
from rosa_core.models.local.model import KEPT_SECONDS, LocalModel
from rosa_core.models.local.sampling import draw
from rosa_core.photo.views import View

VIEWS = [View(angle) for angle in (0, 90, 180, 270)]
PROMPT = Prompt("What does the label say?")
SAMPLING = Sampling(count=4, temperature=1, max_tokens=8)


def watch(model, each=lambda given: None):
    """The arguments of every pass through the network from now on."""
    passes = []

    def hook(_, __, given):
        passes.append(given)
        each(given)

    model.network.register_forward_pre_hook(hook, with_kwargs=True)
    return passes


def views_read(passes):
    return sum(given.get("pixel_values") is not None for given in passes)


def texts(candidates):
    return [candidate.text for candidate in candidates]


def test_samples_depend_on_the_seed_and_not_on_other_views_or_earlier_work(tiny, photos):
    alone = tiny.generate(photos[0], VIEWS[2:3], PROMPT, SAMPLING)
    tiny.generate(photos[1], VIEWS, Prompt("Other?", instruction=""), SAMPLING)
    tiny.generate(photos[0], VIEWS, Prompt("Other?", instruction=""), SAMPLING)
    assert tiny.generate(photos[0], VIEWS[2:3], PROMPT, SAMPLING) == alone
    together = tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)
    assert [candidate.view for candidate in together] == [view for view in VIEWS for _ in range(4)]
    assert texts(together[8:12]) == texts(alone)
    assert texts(tiny.generate(photos[0], VIEWS[2:3], PROMPT, Sampling(4, 1, max_tokens=8, seed=1))) != texts(alone)


def test_equal_samples_share_a_row_and_finished_ones_are_dropped(tiny, photos):
    tiny.prepare(photos[0], VIEWS)
    passes = watch(tiny)
    samples = tiny.sample(photos[0], VIEWS, PROMPT, SAMPLING)
    assert {sample.tokens[-1] in tiny.stops for sample in samples} == {True, False}
    for step, given in enumerate(passes):
        going = {(index // 4, *sample.tokens[:step]) for index, sample in enumerate(samples) if sample.tokens[step:]}
        assert len(given["input_ids"]) == len(going)
    finished = [candidate.finished for candidate in tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)]
    assert finished == [sample.tokens[-1] in tiny.stops for sample in samples]


@pytest.mark.parametrize(
    ("sampling", "shares"),
    [
        (Sampling(temperature=1), [0.1, 0.6, 0.3]),
        (Sampling(temperature=0.5), [1 / 46, 36 / 46, 9 / 46]),
        (Sampling(temperature=1, top_k=2), [0, 2 / 3, 1 / 3]),
        (Sampling(temperature=1, top_p=0.8), [0, 2 / 3, 1 / 3]),
        (Sampling(temperature=0), [0, 1, 0]),
    ],
)
def test_tokens_are_drawn_by_the_settings_and_scored_without_them(sampling, shares):
    raw = torch.tensor([0.1, 0.6, 0.3]).log()
    tokens, logprobs = draw(raw[None] + 7, [0] * 1000, torch.arange(1000) / 1000, sampling)
    assert [Counter(tokens)[token] / 1000 for token in range(3)] == pytest.approx(shares, abs=0.002)
    assert logprobs == pytest.approx(raw[tokens].tolist(), abs=1e-5)


def test_a_view_is_read_once_until_it_is_forgotten_or_old(tiny, photos):
    passes = watch(tiny)
    tiny.prepare(photos[0], VIEWS)
    tiny.generate(photos[0].turned(90), VIEWS, PROMPT, SAMPLING)
    tiny.generate(photos[0], VIEWS, Prompt("Describe it.", instruction=""), SAMPLING)
    assert views_read(passes) == 4
    tiny.forget()
    tiny.prepare(photos[0], VIEWS)
    assert views_read(passes) == 8
    tiny._prefixes.expire(tiny._prefixes.timer() + KEPT_SECONDS)
    tiny.prepare(photos[0], VIEWS)
    assert views_read(passes) == 12


@pytest.mark.parametrize("kept_bytes", [4, 30_000])
def test_a_small_cache_keeps_its_bound_and_the_answers(tiny, photos, kept_bytes):
    small = LocalModel(tiny.network, tiny.prompter, tiny.info, Room(kept_bytes))
    assert small.generate(photos[0], VIEWS, PROMPT, SAMPLING) == tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)
    assert small._prefixes.currsize <= kept_bytes < tiny._prefixes.currsize
    assert len(small._prefixes) == len(VIEWS), "a question's views must not push each other out"


def test_no_more_samples_are_decoded_at_once_than_there_is_room_for(tiny, photos):
    small, rows = LocalModel(tiny.network, tiny.prompter, tiny.info, Room(rows=2 * SAMPLING.count)), []
    expected = [each.text for each in tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)]
    tiny.network.register_forward_hook(lambda _, __, output: rows.append(len(output.logits)))
    assert [each.text for each in small.generate(photos[0], VIEWS, PROMPT, SAMPLING)] == expected
    assert 1 < max(rows) <= 2 * SAMPLING.count


def test_special_tokens_in_a_question_or_its_history_stay_text(assistant):
    prompter = assistant.model.prompter
    tokenizer = prompter.processor.tokenizer
    special = tokenizer.get_added_vocab()
    text = "".join(special) + "<<image>image>"

    def controls(said):
        tokens = tokenizer.encode(prompter.text(Prompt(said, history=((said, said),))))
        return [token for token in tokens if token in special.values()]

    assert controls(text) == controls("plain words")
    assert "a < b, <b>" in prompter.text(Prompt("a < b, <b>"))


@pytest.mark.parametrize(
    "fault", [torch.OutOfMemoryError("CUDA out of memory"), RuntimeError("DefaultCPUAllocator: can't allocate memory")]
)
def test_out_of_memory_retries_with_fewer_views_and_then_says_so(tiny, photos, fault):
    expected, room = texts(tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)), 4

    def allocate(given):
        if len(given["input_ids"]) > room:
            raise fault

    passes = watch(tiny, allocate)
    assert texts(tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)) == expected
    assert max(len(given["input_ids"]) for given in passes) > room
    room = 0
    with pytest.raises(RosaError, match="not enough memory"):
        tiny.generate(photos[0], VIEWS[:1], PROMPT, SAMPLING)
    room = 100
    assert texts(tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)) == expected


def test_a_model_error_is_one_sentence_and_the_next_question_works(tiny, photos):
    expected = tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)
    failing = tiny.network.model.language_model.layers[1].register_forward_hook(lambda *_: 1 / 0)
    with pytest.raises(RosaError, match="failed while answering"):
        tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING)
    failing.remove()
    assert tiny.generate(photos[0], VIEWS, PROMPT, SAMPLING) == expected


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_an_overflow_is_an_error_and_never_an_answer(tiny, photos, temperature):
    tiny.network.lm_head.register_forward_hook(lambda _, __, logits: logits * torch.nan)
    with pytest.raises(RosaError, match="failed while answering"):
        tiny.generate(photos[0], VIEWS, PROMPT, Sampling(temperature=temperature))
