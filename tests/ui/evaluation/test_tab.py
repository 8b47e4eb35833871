"""The Evaluation tab in real Chromium."""

import json
import subprocess
import sys
import tempfile
import threading
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import gradio as gr
import pytest
from playwright.sync_api import expect

from rosa_core import Assistant, RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.data import open_dataset, vizwiz
from rosa_core.evaluation.packing import pack
from rosa_core.evaluation.report import write_report
from rosa_core.settings import Settings
from rosa_core.ui.evaluation import live, shelf
from tests.evaluation.fakes import file_server, line, run_of, save_run, write_data, write_noise

MARKUP = "<img src=x onerror=window.ran=1> ${window.ran=1} {{value}} **bold**"


@pytest.fixture(scope="module")
def site(serve, fake_assistant, tmp_path_factory):
    """An app whose user has one run of their own: ROSA fixed questions 0 and 1, and broke question 2."""
    folder = tmp_path_factory.mktemp("evaluation")
    data_file = write_data(folder / "mine", 4)
    data_file.write_text(data_file.read_text().replace("Colour 1?", MARKUP))
    lines = [
        line(
            id=question.id,
            image=question.image,
            strategy=strategy,
            right=number in right,
            **{"answer": MARKUP} if number == 1 and strategy == "greedy" else {},
        )
        for number, question in enumerate(open_dataset(str(data_file), None).questions)
        for strategy, right in (("greedy", (2, 3)), ("rosa", (0, 1, 3)))
    ]
    write_report(save_run(folder / "runs/mine", run_of(lines, source=str(data_file), title=MARKUP, paper="vizwiz")))
    model = fake_assistant().model
    assistant = Assistant(runs_folder=str(folder / "runs"), data_folder=str(folder / "data")).using(model)
    return SimpleNamespace(url=serve(assistant), folder=folder, model=model, assistant=assistant)


@pytest.fixture
def visit(site, open_page):
    def open_tab(run=None, **options):
        page = open_page(site.url, **options)
        page.get_by_role("tab", name="Evaluation").click()
        expect(page.locator("#replay h3").first).to_be_visible()
        if run:
            page.get_by_role("radio", name=run).check()
        return page

    site.model.reset()
    yield open_tab
    site.model.gate.set()


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def test_it_opens_on_a_recorded_run_and_the_samples_replay_with_no_download(visit, axe):
    page = visit()
    expect(page.get_by_role("radio").first).to_be_checked()
    expect(page.get_by_role("radio").first).to_have_accessible_name(next(iter(shelf.Shelf(Settings()).folders())))
    expect(page.locator(".headline")).to_contain_text("ROSA scores")
    assert (
        page.locator("img.plot").evaluate_all("plots => plots.map(plot => !!plot.alt && plot.naturalWidth > 0)")
        == [True] * 4
    )
    page.get_by_role("radio", name="Recorded: synthetic samples").check()
    expect(page.locator("#run-status")).to_contain_text("Synthetic")
    expect(page.locator("#replay img").first).to_be_visible()
    expect(page.locator("#replay")).to_contain_text("References:")
    expect(page.get_by_role("button", name="Download the photos")).to_be_hidden()
    axe(page)


def test_replay_steps_through_what_rosa_fixed_and_broke_and_keeps_focus(visit):
    page = visit("Yours: mine")
    said = page.locator("#replay-status").get_by_role("status")
    expect(page.locator(".headline")).to_contain_text("25.0 points of Acc above Greedy")
    expect(page.get_by_role("table", name="The paper's figures, not ours")).to_contain_text("67.7")
    expect(said).to_contain_text("Question 1 of 2: Colour 0?")
    expect(page.locator("#replay h3")).to_have_text(["Greedy: “coffee”", "ROSA: “tea”"])

    press(page, "Next question")
    expect(said).to_contain_text(f"Question 2 of 2: {MARKUP}")
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    expect(page.locator("#replay h3").first).to_have_text(f"Greedy: “{MARKUP}”")
    expect(page.locator("#run-status")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None

    page.get_by_role("radio", name="ROSA broke it").check()
    expect(said).to_contain_text("Question 1 of 1: Colour 2?")
    page.get_by_role("radio", name="All questions").check()
    expect(said).to_contain_text("Question 1 of 4")
    page.get_by_label("Go to number").fill("99")
    page.get_by_label("Go to number").press("Enter")
    expect(said).to_contain_text("Question 4 of 4: Colour 3?")


@pytest.mark.parametrize(("scheme", "width", "text_size"), [("dark", 320, "100%"), ("light", 640, "200%")])
def test_it_is_accessible_with_every_table_unfolded(visit, axe, scheme, width, text_size):
    page = visit("Yours: mine", color_scheme=scheme, viewport={"width": width, "height": 800})
    expect(page.locator("#replay-status")).to_contain_text("Colour 0?")
    page.add_style_tag(content=f"html {{ font-size: {text_size} !important }}")
    page.locator("#evaluation details").evaluate_all("all => all.forEach(details => details.open = true)")
    axe(page)


def test_a_live_run_reports_exports_and_leaves_nothing(visit, axe, monkeypatch, tmp_path):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    page = visit()
    page.get_by_label("Number of questions").fill("2")
    press(page, "Start the run")
    expect(page.locator("#live-status").get_by_role("status")).to_contain_text("Finished: 2 of 2")
    expect(page.locator("#live-results").get_by_role("row", name="ROSA").first).to_contain_text("50.0")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export the run").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    assert len(store.read_run(tmp_path / "live-run").lines) == 6
    assert (tmp_path / "live-run/answers.csv").exists()
    assert not list(tmp_path.glob("temporary/rosa-*"))
    axe(page)


def test_a_live_run_stops_on_request_and_when_its_visitor_leaves(visit, site):
    page, other = visit(), visit()
    site.model.gate.clear()
    press(page, "Start the run")
    expect(page.locator("#live-status")).to_contain_text("Working: 0 of 3")
    press(other, "Start the run")
    expect(other.locator("#live-status")).to_contain_text("Another live run is going")
    press(page, "Stop the run")
    expect(page.locator("#live-status")).to_contain_text("Stopping")
    site.model.gate.set()
    expect(page.locator("#live-status")).to_contain_text("Stopped: 0 of 3")

    site.model.gate.clear()
    page.get_by_label("Number of questions").fill("12")
    press(page, "Start the run")
    expect(page.locator("#live-status")).to_contain_text("Working: 0 of 12")
    page.close()
    site.model.gate.set()
    other.get_by_label("Number of questions").fill("1")
    for _ in range(100):
        press(other, "Start the run")
        other.wait_for_timeout(300)
        if "Another" not in other.locator("#live-status").inner_text():
            break
    expect(other.locator("#live-status")).to_contain_text("Finished: 1 of 1")
    assert len({asked.photo.key for asked in site.model.asked}) < 12


def test_the_download_button_brings_the_photos_and_questions(visit, site, monkeypatch, tmp_path):
    name = "VizWiz_val_00000001.jpg"
    (tmp_path / "names.txt").write_text(name)
    write_noise(tmp_path / name)
    (site.folder / "data/vizwiz").mkdir(parents=True)
    record = {"image": name, "question": "Which tea?", "answers": [{"answer": "rooibos"}]}
    (site.folder / "data/vizwiz/val.json").write_text(json.dumps([record]))
    asked = replace(open_dataset("samples", None).questions[0], image=f"val/{name}", text="Which tea?")
    run = run_of([line(id=asked.id, image=asked.image)], source="vizwiz-dev")
    pack(save_run(tmp_path / "run", run), site.folder / "runs/packed")
    with file_server({f"/VizWiz_visualization_img/{name}": (tmp_path / name).read_bytes()}) as host:
        monkeypatch.setattr(vizwiz, "HOST", host.url)
        monkeypatch.setattr(vizwiz, "DEVELOPMENT_NAMES", tmp_path / "names.txt")
        host.cut = set(host.files)
        page = visit("Yours: packed")
        expect(page.locator("#replay")).to_contain_text(name)
        expect(page.locator("#replay")).to_contain_text("not on this computer")
        press(page, "Download the photos")
        expect(page.locator("#replay-status")).to_contain_text("was cut off")
        press(page, "Download the photos")
        expect(page.locator("#replay-status")).to_contain_text("Which tea?")
    expect(page.locator("#replay")).to_contain_text("rooibos")
    expect(page.locator("#replay img")).to_be_visible()


def live_panel(assistant):
    with gr.Blocks(analytics_enabled=False):
        panel = live.LivePanel(assistant)
    return lambda *chosen: panel._run(*chosen, gr.Request(session_hash="visitor"))


def test_a_space_caps_the_live_run(fake_assistant, monkeypatch):
    monkeypatch.setattr(live, "get_space", lambda: "someone/rosa")
    assistant = fake_assistant()
    ((said, _),) = live_panel(assistant)("samples", "turned", 4)
    assert "from 1 to 3 questions" in said
    assert not assistant.model.asked


def test_a_visitor_cannot_name_a_path(site):
    for title in (str(site.folder / "runs/mine"), "Yours: ../runs/mine"):
        with pytest.raises(RosaError, match="not here"):
            shelf.Shelf(site.assistant.settings).report(title)
    site.model.reset()
    assert len(list(live_panel(site.assistant)(str(site.folder / "mine/data.jsonl"), "turned", 1))) == 1
    assert not site.model.asked


def test_a_question_goes_before_the_rest_of_a_live_run(fake_assistant, label):
    assistant = fake_assistant()
    person = threading.Thread(target=assistant.ask, args=(label(), "Mine?"))

    def reply(photo, prompt):
        if len(assistant.model.asked) == 1:
            person.start()
            while person.is_alive() and not len(assistant._line):
                person.join(0.01)
        return "soup"

    assistant.model.reply = reply
    list(live_panel(assistant)("samples", "turned", 1))
    person.join()
    questions = [asked.prompt.question for asked in assistant.model.asked]
    assert questions.index("Mine?") == 1 < len(questions) - 1


def test_a_saved_report_opens_without_reading_the_runs_lines(site, monkeypatch):
    monkeypatch.setattr(store, "read_run", None)
    shelf._report.cache_clear()
    assert shelf.Shelf(site.assistant.settings).report("Yours: mine").summary["results"][1]["acc"] == 75


def test_the_tab_imports_nothing_slow():
    slow = "{'matplotlib', 'torch', 'transformers'}"
    subprocess.run(
        [sys.executable, "-c", f"import sys, rosa_core.ui.evaluation; assert not {slow} & set(sys.modules)"], check=True
    )
