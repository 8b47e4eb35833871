from types import SimpleNamespace

import pytest

from rosa_core.cli import main
from rosa_core.evaluation import runner
from tests.evaluation.fakes import SeededModel, write_data


@pytest.fixture
def rosa(capsys):
    """`rosa(*words)` runs the command in this process."""

    def run(*words):
        code = main([str(word) for word in words])
        printed = capsys.readouterr()
        return SimpleNamespace(code=code, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def data_file(tmp_path):
    return write_data(tmp_path / "data", 4)


@pytest.fixture
def seeded_model(monkeypatch, data_file):
    """Stands in for every model that is loaded."""
    model = SeededModel()
    monkeypatch.setattr("rosa_core.assistant.load_model", lambda settings: model)
    monkeypatch.setattr(runner, "WARM_UP_PHOTO", data_file.parent / "photos/0.png")
    return model


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing is most of the time that a small report takes."""
    monkeypatch.setattr("rosa_core.evaluation.report.plots.draw", lambda name, summary: "<svg/>")
