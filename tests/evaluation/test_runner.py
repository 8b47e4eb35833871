import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rosa_core import Assistant, RosaError
from rosa_core.evaluation import runner, store
from rosa_core.evaluation.data import open_dataset
from rosa_core.evaluation.plan import Plan
from rosa_core.evaluation.runner import Evaluation
from rosa_core.paths import ASSETS
from tests.evaluation.fakes import SeededModel, untimed, write_data, write_noise

pytestmark = pytest.mark.usefixtures("no_plots")
BOTH = ("--subset", "as-taken,turned", "--strategy", "greedy,rosa")


@pytest.fixture
def evaluate(rosa, seeded_model, data_file, tmp_path):
    return lambda *words, out="run", data=data_file: rosa("eval", data, "--out", tmp_path / out, *words)


def stored_lines(folder):
    return [json.loads(text) for text in (folder / "answers.jsonl").read_text().splitlines()]


def test_a_run_has_a_line_for_each_question_subset_and_strategy(evaluate, tmp_path):
    assert evaluate(*BOTH).code == 0
    lines, summary = stored_lines(tmp_path / "run"), json.loads((tmp_path / "run/summary.json").read_text())
    assert len({(line["image"], line["subset"], line["strategy"]) for line in lines}) == len(lines) == 16
    assert {(line["strategy"], len(line["candidates"])) for line in lines} == {("greedy", 1), ("rosa", 20)}
    assert (summary["format_version"], summary["settings"]["revision"], len(summary["results"])) == (1, "1", 4)
    for row in summary["results"]:
        answers = [
            line["answer"] for line in lines if (line["subset"], line["strategy"]) == (row["subset"], row["strategy"])
        ]
        assert (row["n"], row["em"], row["acc"]) == (4, 25 * answers.count("red"), 25 * answers.count("red"))


def test_shared_views_give_the_answers_that_a_user_would_get(evaluate, seeded_model, data_file, tmp_path):
    evaluate("--subset", "as-taken,turned", "--strategy", "all", "--limit", 1)
    assert len(set(seeded_model.generated)) == len(seeded_model.generated)
    assistant, photo = Assistant().using(SeededModel()), open_dataset(str(data_file), None).questions[0].photo()
    for line in store.read_run(tmp_path / "run").lines:
        answer = assistant.ask(
            photo.pixels.rotate(photo.turn + line.turn, expand=True), line.question, strategy=line.strategy
        )
        assert (line.answer, line.view["angle"], line.certainty) == (answer.text, answer.view.angle, answer.certainty)
        assert [(each["text"], each["angle"]) for each in line.candidates] == [
            (each.text, each.view.angle) for each in answer.candidates
        ]


def test_a_cached_view_and_the_finder_are_charged_what_they_first_cost(evaluate, seeded_model, monkeypatch, tmp_path):
    ticks = itertools.count(0, 100)  # Whatever is timed takes 100 seconds, and each view 1,000 more.
    monkeypatch.setattr(runner, "perf_counter", lambda: next(ticks) + 1000 * len(seeded_model.generated))
    evaluate(*BOTH, "--limit", 1)
    charged = sorted((line["strategy"], round(line["seconds"], -2)) for line in stored_lines(tmp_path / "run"))
    assert charged == [("greedy", 1200), ("greedy", 1200), ("rosa", 4200), ("rosa", 4200)]
    assert len(seeded_model.generated) == 4 + 2


@pytest.mark.parametrize("subset", ["random", "oriented"])
def test_the_limit_counts_questions_that_are_in_the_subset(rosa, seeded_model, no_plots, tmp_path, subset):
    words = "eval", "samples", "--subset", subset, "--strategy", "greedy", "--limit", 1, "--out", tmp_path
    assert "on 1 question of" in rosa(*words).out
    assert [line.image for line in store.read_run(tmp_path).lines] == ["ticket.jpg"]
    assert rosa(*words).code == 0
    assert len(seeded_model.generated) == 1


def test_a_stopped_run_holds_only_whole_questions(seeded_model, data_file, tmp_path):
    plan, dataset = Plan(("as-taken",), ("greedy", "rosa"), (0,)), open_dataset(str(data_file), None)
    assert (
        len(list(Evaluation(Assistant(), dataset, plan, tmp_path, lambda: len(seeded_model.generated) < 6).work())) == 1
    )
    run = store.read_run(tmp_path)
    assert (len(run.labels), len(run.lines)) == (1, 2)


def test_a_run_killed_at_any_byte_resumes_to_the_same_result(evaluate, data_file, tmp_path):
    evaluate(*BOTH, "--limit", 2)
    whole = tmp_path / "run"
    plan = Plan(("as-taken", "turned"), ("greedy", "rosa"), (0,), limit=2)
    answers, labels = ((whole / name).read_bytes() for name in (store.ANSWERS, store.LABELS))
    line_ends = [index + step for index, byte in enumerate(answers) if byte == ord("\n") for step in (0, 1)]

    @settings(derandomize=True, database=None, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, len(answers)) | st.sampled_from(line_ends), st.integers(0, len(labels)))
    def resumes(answers_kept, labels_kept):
        folder = Path(mkdtemp(dir=tmp_path))
        shutil.copy(whole / store.HEADER, folder)
        (folder / store.ANSWERS).write_bytes(answers[:answers_kept])
        (folder / store.LABELS).write_bytes(labels[:labels_kept])
        list(Evaluation(Assistant(), open_dataset(str(data_file), None), plan, folder).work())
        assert untimed(folder) == untimed(whole)
        assert len(stored_lines(folder)) == 8
        assert (folder / store.ANSWERS).read_bytes().startswith(answers[:answers_kept].rpartition(b"\n")[0])

    resumes()


def test_more_subsets_strategies_and_questions_only_add_lines(evaluate, seeded_model, tmp_path):
    evaluate(*BOTH, out="at-once")
    evaluate("--strategy", "greedy", "--limit", 2)
    evaluate(*BOTH)
    assert untimed(tmp_path / "run") == untimed(tmp_path / "at-once")
    assert len(stored_lines(tmp_path / "run")) == 16
    seeded_model.generated.clear()
    assert (evaluate(*BOTH).code, seeded_model.generated) == (0, [])


def test_other_settings_or_data_in_the_same_folder_are_refused(evaluate, data_file, tmp_path):
    evaluate("--limit", 1)
    before = {path.name: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    assert 'temperature is "0.5", not "0.9"' in evaluate("--temperature", 0.9).err
    assert evaluate("--seed", 1).code == 2
    data_file.write_text(data_file.read_text().replace("red", "blue"))
    assert "holds a run on other data" in evaluate().err
    assert {path.name: path.read_bytes() for path in (tmp_path / "run").iterdir()} == before


def test_failures_are_counted_not_scored_and_tried_again(evaluate, seeded_model, data_file, monkeypatch, tmp_path):
    evaluate(*BOTH, out="sound")
    (data_file.parent / "photos/1.png").write_bytes(b"not a photo")

    def generate(photo, views, prompt, sampling):
        if prompt.question == "Colour 2?":
            raise ValueError("Bearer sk-secret")
        return SeededModel().generate(photo, views, prompt, sampling)

    with monkeypatch.context() as broken:
        broken.setattr(seeded_model, "generate", generate)
        for _ in range(2):
            assert "8 answers failed" in evaluate(*BOTH).out
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    assert {(row["n"], row["failed"]) for row in summary["results"]} == {(2, 2)}
    assert summary["failures"]["ValueError"] == 4
    assert len(stored_lines(tmp_path / "run")) == 16

    write_noise(data_file.parent / "photos/1.png", 1)
    assert "failed" not in evaluate(*BOTH).out
    assert untimed(tmp_path / "run") == untimed(tmp_path / "sound")


def test_a_model_that_keeps_failing_stops_the_run(evaluate, seeded_model, monkeypatch, tmp_path):
    def generate(*_):
        raise RosaError("model.out_of_memory")

    monkeypatch.setattr(seeded_model, "generate", generate)
    result = evaluate("--strategy", "greedy", data=write_data(tmp_path / "many", 9))
    assert (result.code, len(stored_lines(tmp_path / "run"))) == (2, 5)
    assert "Stopped after 5 questions in a row failed" in result.err


def test_a_full_disk_gives_one_sentence_and_the_run_resumes(evaluate, tmp_path):
    resource = pytest.importorskip("resource")
    evaluate(*BOTH, out="roomy")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        append = store.append

        def append_with_little_room(*arguments):
            resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
            try:
                append(*arguments)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)

        patch.setattr(store, "append", append_with_little_room)
        result = evaluate(*BOTH)
    assert result.code == 2
    assert result.err.splitlines()[-1].startswith("Cannot write to")
    assert (tmp_path / "run/answers.jsonl").stat().st_size == 10_000
    assert evaluate(*BOTH).code == 0
    assert untimed(tmp_path / "run") == untimed(tmp_path / "roomy")


def test_no_key_reaches_a_run_file(evaluate, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    evaluate("--limit", 1, "--model", "served", "--endpoint", "http://me:sk-secret@127.0.0.1:1/sk-secret?key=sk-secret")
    files = b"".join(path.read_bytes() for path in (tmp_path / "run").iterdir())
    assert b"http://127.0.0.1:1" in files
    assert b"sk-secret" not in files


def test_several_seeds_give_a_mean_and_a_deviation(evaluate, tmp_path):
    assert "SD" in evaluate("--strategy", "rosa", "--seeds", 3).out
    (row,) = json.loads((tmp_path / "run/summary.json").read_text())["results"]
    assert (row["n"], row["seeds"]) == (4, 3)
    assert row["estimates"]["em"]["deviation"] > 0


def test_subsets_follow_the_text_that_the_finder_reads(evaluate, tmp_path):
    upright, sideways = (ASSETS / "samples" / name for name in ("ticket.jpg", "receipt.jpg"))
    (tmp_path / "two.csv").write_text(f"image,question,answer\n{upright},Which ticket?,6\n{sideways},Total?,12.80\n")
    evaluate("--subset", "conventional,oriented", "--strategy", "greedy", data=tmp_path / "two.csv")
    lines = stored_lines(tmp_path / "run")
    assert {
        (Path(line["image"]).stem, line["subset"], line["turn"], round(line["direction"] / 90) % 4) for line in lines
    } == {
        ("ticket", "oriented", 0, 0),
        ("ticket", "conventional", 180, 2),
        ("receipt", "conventional", 0, 1),
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("eval", "nothing.csv"), "There is no file or folder nothing.csv"),
        (("eval", "samples", "--subset", "sideways"), "not sideways"),
        (("eval", "samples", "--strategy", "rosa,best"), "not best"),
        (("eval", "."), "holds no VizWiz annotations"),
        (("report", "."), "is not a run"),
    ],
)
def test_bad_input_gets_one_sentence_and_leaves_nothing(rosa, monkeypatch, tmp_path, words, message):
    monkeypatch.chdir(tmp_path)
    result = rosa(*words)
    assert (result.code, len(result.err.splitlines()), list(tmp_path.iterdir())) == (2, 1, [])
    assert message in result.err


def test_two_processes_under_accelerate_give_the_result_of_one(evaluate, data_file, monkeypatch, tmp_path):
    monkeypatch.setattr("rosa_core.evaluation.scoring.embed", lambda texts: None)
    evaluate(*BOTH)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = f"accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port} -m".split()
    command = [
        sys.executable,
        "-m",
        *launch,
        SeededModel.__module__,
        "eval",
        data_file,
        *BOTH,
        "--out",
        tmp_path / "two",
    ]
    done = subprocess.run(
        command,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "2/2" in done.stderr
    assert untimed(tmp_path / "two") == untimed(tmp_path / "run")
    assert len(stored_lines(tmp_path / "two")) == 16
    assert {row["n"] for row in json.loads((tmp_path / "two/summary.json").read_text())["results"]} == {4}


def test_the_real_model_reads_an_upside_down_sample_by_rosa(assistant, tmp_path):
    plan = Plan(("as-taken",), ("rosa",), (0,), limit=1)
    list(Evaluation(assistant, open_dataset("samples", assistant.settings), plan, tmp_path).work())
    run = store.read_run(tmp_path)
    (line,) = run.lines
    assert (line.scores["supported"], round(line.direction / 90), len(line.candidates)) == (1, 2, 20)
    assert run.header.settings["revision"] == assistant.model.info.revision
    assert "Synthetic" in run.header.data.note
