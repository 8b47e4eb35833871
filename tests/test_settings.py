import pytest

from rosa_core import RosaError, Settings


def test_what_is_given_beats_the_environment_which_beats_the_default(monkeypatch):
    monkeypatch.setenv("ROSA_SAMPLES", "3")
    monkeypatch.setenv("ROSA_STRATEGY", "rosa")
    settings = Settings.load(strategy="greedy", seed=None)
    assert (settings.samples, settings.strategy, settings.seed) == (3, "greedy", 0)


@pytest.mark.parametrize(("word", "meaning"), [("0", False), ("false", False), ("True", True)])
def test_a_switch_means_what_it_says(monkeypatch, word, meaning):
    monkeypatch.setenv("ROSA_TRUST_REMOTE_CODE", word)
    assert Settings.load().trust_remote_code is meaning


@pytest.mark.parametrize("given", [{"samples": "many"}, {"samples": 0}, {"temperature": "nan"}, {"strategy": "best"}])
def test_a_bad_value_is_named(given):
    with pytest.raises(RosaError, match=f"The setting {next(iter(given))} must be"):
        Settings(**given)
