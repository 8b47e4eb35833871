"""The Evaluation tab in real Chromium."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rosa_core import Assistant, RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.data import open_dataset, vizwiz
from rosa_core.evaluation.data.questions import digest
from rosa_core.evaluation.report import write_report
from rosa_core.evaluation.report.packing import pack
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
            question=question.text,
            strategy=strategy,
            right=number in right,
            **{"answer": MARKUP} if number == 1 and strategy == "greedy" else {},
        )
        for number, question in enumerate(open_dataset(str(data_file), None).questions)
        for strategy, right in (("greedy", (2, 3)), ("rosa", (0, 1, 3)))
    ]
    about = replace(open_dataset(str(data_file), None).about, title=MARKUP, paper="vizwiz")
    write_report(save_run(folder / "runs/mine", run_of(lines, **vars(about))))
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
            expect(page.locator("[name=replayed]")).to_have_value(run)
        return page

    site.model.reset()
    yield open_tab
    site.model.gate.set()


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def reopen(page):
    page.get_by_role("tab", name="Ask").click()
    page.locator("#replay-status").wait_for(state="hidden")
    page.wait_for_timeout(100)  # a frame, for the page to notice
    page.get_by_role("tab", name="Evaluation").click()


def own_run(site, name, subsets=("turned",)):
    data_file = write_data(site.folder / name, 2)
    questions = open_dataset(str(data_file), None)
    lines = [
        line(id=each.id, image=each.image, question=each.text, references=["red"] * 4, subset=subset)
        for each in questions.questions
        for subset in subsets
    ]
    save_run(site.folder / "runs" / name, run_of(lines, source=str(data_file), fingerprint=questions.about.fingerprint))
    return data_file


def exported(page, name, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).first.click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(folder)
    return folder / download.value.suggested_filename.removesuffix(".zip")


def test_a_new_install_opens_on_a_picture_with_three_answers_and_folds_the_rest(visit, site, axe):
    page = visit(viewport={"width": 390, "height": 844})
    expect(page.get_by_role("radio", name="Recorded: VizWiz")).to_be_checked()
    expect(page.get_by_role("img", name="The photo, as it was taken")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Next question")).to_be_in_viewport()
    expect(page.locator("#replay h3")).to_contain_text(["Greedy: “", "ROSA: “", "Guided: “"])
    expect(page.locator("#replay .answer")).to_have_class(["answer wrong", "answer right", "answer right"])
    expect(page.get_by_text("own drawn samples")).to_contain_text(str(site.folder / "data/vizwiz"))
    expect(page.locator(".headline")).to_contain_text("The paper's figure on its random subset is +10.0")
    expect(page.locator("#evaluation").get_by_role("table")).to_have_count(1)
    expect(page.locator("img.plot").filter(visible=True)).to_have_count(1)
    expect(page.locator("dt").filter(visible=True)).to_have_text(["Acc:", "EM:", "SAS:", "Heard:"])
    assert (
        page.locator("img.plot").evaluate_all("all => all.map(plot => !!plot.alt && plot.naturalWidth > 0)")
        == [True] * 4
    )
    axe(page)
    for name in ("Live run", "Results", "Replay"):
        page.get_by_role("link", name=name).press("Enter")
        expect(page.get_by_role("heading", name=name, exact=True)).to_be_focused()

    page.get_by_role("radio", name="Recorded: VizWiz").press("ArrowDown")
    expect(page.locator("#run-status")).to_contain_text("Synthetic")
    expect(page.locator("#replay img")).to_be_visible()
    expect(page.locator("#replay")).to_contain_text("References:")
    expect(page.get_by_role("button", name="Download the photos")).to_be_hidden()
    chosen = page.get_by_role("group", name="Run to show").get_by_role("radio", checked=True)
    expect(chosen).to_have_accessible_name("Recorded: synthetic samples")
    expect(chosen).to_be_focused()


def test_replay_steps_through_what_rosa_fixed_and_broke_and_keeps_focus(visit):
    page = visit("Yours: mine")
    said = page.get_by_role("status").and_(page.locator("#replay-status"))
    wanted = page.get_by_label("Go to number")
    expect(page.locator(".headline")).to_contain_text("25.0 points of Acc above Greedy")
    page.get_by_text("The paper's figures", exact=True).click()
    expect(page.get_by_role("table", name="The paper's figures, not ours")).to_contain_text("67.7")
    expect(said).to_contain_text("Question 1 of 2: Colour 0?")
    expect(page.locator("#replay h3")).to_have_text(["Greedy: “coffee”", "ROSA: “tea”"])

    press(page, "Next question")
    expect(said).to_contain_text(f"Question 2 of 2: {MARKUP}")
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    expect(page.locator("#replay h3").first).to_have_text(f"Greedy: “{MARKUP}”")
    expect(page.locator("#run-status")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None

    page.get_by_text("Choose other questions").click()
    page.get_by_role("radio", name="ROSA fixed it").press("ArrowRight")
    expect(said).to_contain_text("Question 1 of 1: Colour 2?")
    page.keyboard.press("ArrowRight")
    expect(said).to_contain_text("Question 1 of 4")
    wanted.fill("3")
    wanted.press("Enter")
    expect(said).to_contain_text("Question 3 of 4: Colour 2?")
    wanted.fill("99")
    wanted.press("Enter")
    expect(said).to_contain_text(re.compile(r"from 1 to 4\.\s+Question 3 of 4"))
    wanted.fill("1")
    press(page, "Next question")
    expect(said).to_contain_text("Question 4 of 4: Colour 3?")
    expect(wanted).to_have_value("4")


def test_an_edited_data_file_a_new_subset_and_a_deleted_run_are_noticed(visit, site):
    data_file = own_run(site, "changing")
    page = visit("Yours: changing")
    said = page.locator("#replay-status")
    expect(said).not_to_contain_text("changed")
    data_file.write_text(data_file.read_text().replace("red", "mauve").replace("Colour", "Shade"))
    press(page, "Next question")
    expect(said).to_contain_text(re.compile(r"data file has changed.*Question 2 of 2: Colour 1", re.DOTALL))
    expect(page.locator("#replay")).to_contain_text("References: “red” (4 times).")
    expect(page.locator("#replay img")).to_be_visible()

    (data_file.parent / "photos/1.png").unlink()
    reopen(page)
    expect(page.locator("#replay")).to_contain_text("The photo is not on this computer")

    own_run(site, "changing", subsets=["as-taken"])
    reopen(page)
    expect(page.locator("#run-results")).to_contain_text("as-taken")
    page.get_by_text("Choose other questions").click()
    expect(page.get_by_role("group", name="Subset to replay").get_by_role("radio")).to_have_count(2)
    expect(said).to_contain_text("Question 2 of 2")

    shutil.rmtree(site.folder / "runs/changing")
    press(page, "Next question")
    expect(said).to_contain_text(re.compile(r"no longer here.*Question 1 of", re.DOTALL))
    expect(page.get_by_role("radio", name="Recorded: VizWiz")).to_be_checked()
    expect(page.locator("#run-status")).to_contain_text("VizWiz")


def test_an_open_tab_goes_on_after_the_server_is_started_again(serve, site, open_page):
    url = serve(site.assistant)
    page = open_page(url)
    page.get_by_role("tab", name="Evaluation").click()
    expect(page.locator("#replay-status")).to_contain_text("Question 1 of")
    serve.apps[-1].close(verbose=False)
    serve(site.assistant, server_port=urlsplit(url).port)
    press(page, "Next question")
    expect(page.locator("#replay-status")).to_contain_text("Question 2 of")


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
    expect(page.get_by_role("status").and_(page.locator("#live-status"))).to_contain_text("Finished: 2 of 2")
    expect(page.locator("#live-results").get_by_role("row", name="ROSA").first).to_contain_text("50.0")
    assert not list(tmp_path.glob("temporary/rosa-*"))
    axe(page)

    page.get_by_role("radio", name="oriented").check()
    page.get_by_label("Number of questions").fill("3")
    press(page, "Start the run")
    expect(page.locator("#live-status")).to_contain_text("Finished: 2 of 2 questions done. The subset holds no more")
    first, second = (exported(page, name, tmp_path) for name in ("Export an earlier run", "Export the run"))
    assert [line.subset for each in (first, second) for line in store.read_run(each).lines] == ["turned"] * 6 + [
        "oriented"
    ] * 6
    assert (first / "answers.csv").exists()


def test_a_live_run_outlasts_a_reload_a_lost_network_and_a_second_start(visit, site, tmp_path):
    page, other = visit(), visit()
    status, first = page.locator("#live-status"), open_dataset("samples", None).questions[0].text
    held = threading.Event()
    site.model.reply = lambda photo, prompt: (prompt.question == first or held.wait(120)) and "soup"
    press(page, "Start the run")
    expect(status).to_contain_text("Working: 1 of 3")
    press(other, "Start the run")
    expect(other.locator("#live-status")).to_contain_text("Another live run is going")
    press(other, "Stop the run")
    press(page, "Start the run")
    expect(status).to_contain_text("Your run is still going")
    page.reload()
    page.get_by_role("tab", name="Evaluation").click()
    expect(status).to_contain_text("Working: 1 of 3")

    press(page, "Stop the run")
    expect(status).to_contain_text("Stopping")
    page.route("**/gradio_api/**", lambda route: route.abort())
    expect(page.get_by_role("alert").last).to_contain_text("cannot reach the server")
    held.set()
    page.unroute("**/gradio_api/**")
    expect(status).to_contain_text("Stopped: 1 of 3")
    expect(page.get_by_role("alert").last).to_be_empty()
    expect(page.locator("#live-results")).to_contain_text("on 1 question of")
    assert json.loads((exported(page, "Export the run", tmp_path) / "summary.json").read_text())["questions"] == 1
    reopen(other)
    expect(other.locator("#live-status")).not_to_contain_text("Another")
    expect(other.get_by_role("link", name="Export")).to_have_count(0)


def test_the_download_button_brings_the_photos_and_questions(visit, site, monkeypatch, tmp_path):
    name = "VizWiz_val_00000001.jpg"
    (tmp_path / "names.txt").write_text(name)
    write_noise(tmp_path / name)
    (site.folder / "data/vizwiz").mkdir(parents=True)
    record = {"image": name, "question": "Which tea?", "answers": [{"answer": "rooibos"}]}
    (site.folder / "data/vizwiz/val.json").write_text(json.dumps([record]))
    asked = replace(open_dataset("samples", None).questions[0], image=f"val/{name}", text="Which tea?")
    run = run_of([line(id=asked.id, image=asked.image)], source="vizwiz-dev", fingerprint=digest("VizWiz-dev"))
    pack(save_run(tmp_path / "run", run), site.folder / "runs/packed")
    with file_server({f"/VizWiz_visualization_img/{name}": (tmp_path / name).read_bytes()}) as host:
        monkeypatch.setattr(vizwiz, "HOST", host.url)
        monkeypatch.setattr(vizwiz, "DEVELOPMENT_NAMES", tmp_path / "names.txt")
        host.cut = set(host.files)
        page = visit()
        page.get_by_role("radio", name="Yours: packed").check()
        expect(page.locator("#run-status")).to_contain_text("made-up")
        press(page, "Download the photos")
        expect(page.locator("#replay-status")).to_contain_text("was cut off")
        press(page, "Download the photos")
        expect(page.locator("#replay-status")).to_contain_text("Which tea?")
    expect(page.locator("#replay")).to_contain_text("rooibos")
    expect(page.locator("#replay img")).to_be_visible()
    expect(page.get_by_role("heading", name="Replay")).to_be_focused()


def test_a_space_caps_the_live_run(fake_assistant, monkeypatch):
    monkeypatch.setattr(live, "get_space", lambda: "someone/rosa")
    assistant = fake_assistant()
    with pytest.raises(RosaError, match="from 1 to 3 questions"):
        live.LivePanel(assistant).start("visitor", "samples", "turned", 4)
    assert not assistant.model.asked


def test_a_live_run_that_keeps_failing_says_why_and_keeps_its_answers(fake_assistant):
    assistant, first = fake_assistant(), open_dataset("samples", None).questions[0].text
    assistant.model.reply = lambda photo, prompt: {first: "soup"}[prompt.question]
    run = live.LivePanel(assistant).start("visitor", "samples", "as-taken", 8)
    assert run.ended.wait(120)
    assert run.said.startswith("Stopped: 5 of 8")
    assert "KeyError" in run.said
    assert run.export


def test_a_visitor_cannot_name_a_path(site):
    for title in (str(site.folder / "runs/mine"), "Yours: ../runs/mine"):
        with pytest.raises(RosaError, match="not here"):
            shelf.Shelf(site.assistant.settings).report(title)
    site.model.reset()
    with pytest.raises(RosaError) as refused:
        live.LivePanel(site.assistant).start("visitor", str(site.folder / "mine/data.jsonl"), "turned", 1)
    assert refused.value.key == "server.bad_request"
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
    assert live.LivePanel(assistant).start("visitor", "samples", "turned", 1).ended.wait(120)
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
