"""The Evaluation tab: a run's report, its replay, and a live run. Nothing is read until the tab is opened."""

from typing import Any

import gradio as gr
from gradio.context import get_render_context

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.ui.evaluation.live import LivePanel
from rosa_core.ui.evaluation.rendering import QUIETLY, TEMPLATES, note, panel, render, report_values, status
from rosa_core.ui.evaluation.replay import ReplayPanel
from rosa_core.ui.evaluation.shelf import Shelf


def build_tab(assistant: Assistant) -> None:
    """Call it inside the `gr.Tab`."""
    tab = get_render_context()
    assert isinstance(tab, gr.Tab)
    shelf = Shelf(assistant.settings)
    titles = list(shelf.folders())
    run = gr.Radio(titles, value=next(iter(titles), None), label="Run to show")
    style = f"<style>{(TEMPLATES / 'evaluation.css').read_text(encoding='utf-8')}</style>"
    shown = [status("run-status"), panel(elem_id="run-results", head=style)]
    replay = ReplayPanel(shelf, assistant.settings, run)
    live = LivePanel(assistant)
    opened = gr.State()  # the title of the run on show, so that coming back to the tab keeps the visitor's place

    def show(title: str) -> tuple[str, str]:
        try:
            values = report_values(shelf.report(title))
        except RosaError as error:
            return note(error), ""
        return render("headline", **values), render("report", **values)

    def enter(title: str) -> tuple[Any, ...]:
        return gr.update(choices=list(shelf.folders())), gr.update(choices=live.sources()), *show(title)

    def open_replay(title: str, before: str | None) -> Any:
        return gr.skip() if title == before else [title, *replay.open(title)]

    # The report is saved and comes at once. The replay has to read every line, so it follows.
    for event in (
        tab.select(enter, run, [run, live.source, *shown], **QUIETLY),
        run.input(show, run, shown, trigger_mode="always_last", **QUIETLY),
    ):
        event.then(open_replay, [run, opened], [opened, *replay.outputs], trigger_mode="always_last", **QUIETLY)
