import csv
import gzip
import json
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from rosa_core.evaluation import scoring, store
from rosa_core.evaluation.intervals import Observation, estimate
from rosa_core.evaluation.report import paper, read_report, write_report
from rosa_core.evaluation.report.exports import answers_csv, as_markdown
from rosa_core.evaluation.report.sections import headline, headline_table, sections
from rosa_core.evaluation.summary import summarise
from rosa_core.paths import ASSETS
from tests.evaluation.fakes import line, run_of, save_run


def duel(count):
    """Greedy is right on half, and ROSA on those and a quarter more."""
    greedy = [line(n, right=n % 4 < 2, strategy="greedy") for n in range(count)]
    return greedy + [line(n, right=n % 4 < 3) for n in range(count)]


def test_an_interval_has_the_textbook_width_and_repeats_of_a_photo_do_not_narrow_it():
    once = [Observation(str(n), 0, n % 2) for n in range(400)]
    found = estimate(once)
    assert found["mean"] == 50
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * 50 / math.sqrt(400), rel=0.08)
    assert estimate(once * 5) == found


def test_differences_are_paired_on_the_questions_that_both_answered():
    summary = summarise(run_of([*duel(200), *(line(n, right=False) for n in range(200, 300))]))
    (difference,) = summary["differences"]
    gain = difference["estimates"]["acc"]
    assert (difference["strategy"], difference["baseline"], difference["n"], gain["mean"]) == (
        "rosa",
        "greedy",
        200,
        25,
    )
    assert gain["high"] - gain["low"] == pytest.approx(2 * 1.96 * 100 * math.sqrt(0.25 * 0.75 / 200), rel=0.08)
    assert "ROSA scores 25.0 points of Acc above Greedy" in headline(summary)


@pytest.mark.parametrize(
    ("subset", "paper_data", "theirs"), [("random", "vizwiz", "+10.0"), ("turned", "vizwiz", ""), ("random", "", "")]
)
def test_the_papers_gain_is_given_only_for_the_same_subset_and_metric(subset, paper_data, theirs):
    summary = summarise(run_of([replace(each, subset=subset) for each in duel(8)], paper=paper_data))
    rows = dict(headline_table(summary).rows)
    assert rows["ROSA's gain over Greedy"].startswith("+25.0")
    assert rows.get("The paper's gain", "") == theirs
    assert ("The paper's figure on its random subset is +10.0" in headline(summary)) == bool(theirs)


@pytest.mark.parametrize(("right", "finding"), [(True, "Greedy, ROSA and Guided tie at 100.0"), (False, "no strategy")])
def test_a_tie_is_credited_to_nobody(right, finding):
    summary = summarise(run_of([line(right=right, strategy=name) for name in ("greedy", "rosa", "guided")]))
    said = " ".join(as_markdown(part) for section in sections(summary) for part in section.parts)
    assert f"turned, {finding}" in said
    assert "Greedy, ROSA and Guided tie for being sure" in said
    assert "ROSA scores the same Acc as Greedy" in headline(summary)


def test_the_oracle_is_greedy_on_the_same_photos_upright():
    lines = [line(n, right=n > 0, subset="random") for n in range(4)]
    lines += [line(n, subset="oriented", strategy="greedy", turn=0) for n in range(4)]
    assert summarise(run_of(lines))["oracle"]["estimates"]["acc"]["mean"] == -25


def test_turns_are_counted_from_upright_text_among_exact_matches():
    def given_by(number, direction, angles, right=True):
        texts = {angle: "Tea." if angle in angles else "soup" for angle in (0, 90, 180, 270)}
        candidates = [{"text": text, "angle": angle, "crop": None} for angle, text in texts.items()]
        return line(number, right=right, subset="conventional", direction=direction, candidates=candidates)

    lines = [given_by(0, 95, [90]), given_by(1, 175, [180]), given_by(2, 270, [270, 0]), given_by(3, 0, [0], False)]
    summary = summarise(run_of(lines))
    assert summary["turns"]["sets"] == [{"turns": [0], "count": 2}, {"turns": [0, 90], "count": 1}]
    assert {entry["angle"] for entry in summary["directions"] if entry["count"]} == {270, 180, 90, 0}
    assert summarise(run_of(lines[:1]))["directions"][9] == {"angle": 270, "count": 1}


def test_coverage_and_risk_take_the_most_trusted_first_and_keep_unanswerable_questions_apart():
    rows = [("cannot_tell", 0.9, False), ("unsure", 0.2, True), ("unsure", 0.6, False), ("sure", 0.5, True)]
    lines = [
        line(n, right=right, certainty=level, evidence={"probability": p}) for n, (level, p, right) in enumerate(rows)
    ]
    lines.append(line(9, certainty="cannot_tell", scores={**line(right=False).scores, "unanswerable": True}))
    (found,) = summarise(run_of(lines))["certainty"]
    assert found["curve"] == [(25, 0), (50, 50), (75, 33.33), (100, 50)]
    assert found["answerable"]["unsure"] == {"n": 2, "share": 50, "em": 50, "acc": 50, "supported": 50}
    assert found["unanswerable"]["cannot_tell"]["share"] == 100


def test_a_report_is_scored_afresh_and_has_its_plots(rosa, tmp_path):
    save_run(tmp_path, run_of([replace(each, references=["coffee"] * 10) for each in duel(8)], paper="vizwiz"))
    assert "ROSA scores 25.0 points of Acc below Greedy" in rosa("report", tmp_path).out
    markdown = (tmp_path / "report.md").read_text()
    plots = re.findall(r"\]\((\w+\.svg)\)", markdown)
    assert plots == ["results.svg", "risk.svg", "turns.svg", "directions.svg"]
    assert all(ElementTree.parse(tmp_path / name).getroot().tag.endswith("svg") for name in plots)
    assert "The paper's figures, not ours" in markdown
    with (tmp_path / "results.csv").open() as file:
        assert [(row["strategy"], row["acc"]) for row in csv.DictReader(file)] == [("greedy", "50.0"), ("rosa", "25.0")]


@pytest.mark.usefixtures("no_plots")
def test_terminal_escapes_and_direction_overrides_reach_no_export():
    text = "\x1b[2J\t=1\u202egpj"
    exported = answers_csv([line(0, answer=text, question=text, image=text, references=[text])]) + as_markdown(text)
    assert not set(exported) & set("\x1b\t\u202e")
    assert "' =1" in answers_csv([line(0, answer="\t=1")])


def test_formulas_and_markup_stay_text(tmp_path):
    markup = "<img src=x> **bold** [link](page) | `code`\n# heading"
    formulas = ["=1+1", " +1", "-1+1", "@SUM(A1)"]
    lines = [line(n, answer=text, question=text, image=text, references=[text]) for n, text in enumerate(formulas)]
    run = run_of([*lines, line(9, answer=None, scores=None, error=markup)], title=markup)
    write_report(save_run(tmp_path, replace(run, header=replace(run.header, commands=[markup]))))
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert all(cells.count(f"'{text}") == 4 for text in formulas)
    html = MarkdownIt().enable("table").render((tmp_path / "report.md").read_text())
    assert html.count("&lt;img src=x&gt; **bold** [link](page) | `code` # heading") == 3


@pytest.mark.usefixtures("no_plots")
def test_rescoring_embeds_each_distinct_text_once(tmp_path, monkeypatch):
    embedded, embed = [], scoring.embed
    monkeypatch.setattr(scoring, "embed", lambda texts: embedded.extend(texts) or embed(texts))
    write_report(save_run(tmp_path, run_of(duel(500))))
    assert embedded == ["coffee", "tea"]


@pytest.mark.usefixtures("no_plots")
def test_a_run_with_no_saved_report_is_read_from_its_stored_scores(tmp_path):
    assert read_report(save_run(tmp_path, run_of(duel(4)))).summary["results"][1]["acc"] == 75


@pytest.mark.usefixtures("no_plots")
def test_a_packed_run_keeps_its_figures_and_no_question_reference_or_path(rosa, seeded_model, data_file, tmp_path):
    data_file.write_text(data_file.read_text().replace('"red"]', '"crimson"]'))
    rosa("eval", data_file, "--out", tmp_path / "run")
    assert rosa("report", tmp_path / "run", "--pack", tmp_path / "packed").code == 0
    text = b"".join(
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for path in (tmp_path / "packed").iterdir()
    ).decode()
    assert [word for word in ("Colour", "crimson", str(tmp_path)) if word in text] == []
    results = json.loads((tmp_path / "run/summary.json").read_text())["results"]
    assert summarise(store.read_run(tmp_path / "packed"))["results"] == results
    assert rosa("eval", data_file, "--out", tmp_path / "packed").code == 2


def test_a_damaged_line_and_a_later_format_are_named(rosa, tmp_path):
    save_run(tmp_path, run_of(duel(1)))
    with (tmp_path / "answers.jsonl").open("a") as file:
        file.write("{oops\n")
    assert "line 3, is damaged" in rosa("report", tmp_path).err
    (tmp_path / "run.json").write_text('{"format_version": 2}')
    assert "format version 2" in rosa("report", tmp_path).err


@pytest.mark.parametrize("folder", sorted(ASSETS.glob("runs/*")), ids=lambda folder: folder.name)
def test_a_shipped_run_is_packed_and_its_saved_figures_are_those_of_its_lines(folder):
    run = store.read_run(folder)
    assert run.lines
    assert not any(each.question or each.references or each.error for each in run.lines)
    assert json.loads(json.dumps(summarise(run))) == json.loads((folder / "summary.json").read_text())


def test_the_shipped_table_is_the_papers(shared):
    with (shared / "paper_table1.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        figures = paper._figures()[row["dataset"]][row["model"]][row["strategy"]][row["subset"]]
        assert figures == {metric: float(row[metric]) for metric in ("em", "acc", "sas") if row[metric]}
    assert len(paper.whole_table("vizwiz").rows) == len(paper.whole_table("ocr-vqa").rows) == 24
