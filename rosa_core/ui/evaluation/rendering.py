"""The tab's HTML. Templates escape everything, so text from data files and models stays text."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES
from rosa_core.evaluation.report import Report
from rosa_core.evaluation.report.parts import Command, Plot, Table
from rosa_core.evaluation.report.sections import about, headline, sections

TEMPLATES = Path(__file__).with_name("templates")
# Gradio's own progress text is noise to a screen reader, and these events are no part of the API.
QUIETLY: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html").render(**values)


def report_values(report: Report) -> dict[str, object]:
    summary = report.summary
    plots = {name: data_url("image/svg+xml", svg.encode()) for name, svg in report.plots.items()}
    return {"about": about(summary), "headline": headline(summary), "sections": sections(summary), "plots": plots}


def data_url(kind: str, content: bytes) -> str:
    """Pictures and exports travel inside the page, so the server keeps no file and serves no path."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def panel(html: str = "", **options: Any) -> gr.HTML:
    return gr.HTML(html, **{"js_on_load": None, "apply_default_css": False, "elem_classes": "rosa-panel", **options})


def status(name: str) -> gr.HTML:
    """A live region that is there before anything is said in it."""
    return panel(elem_id=name, js_on_load="element.setAttribute('role', 'status');")


def note(sentence: object, **values: object) -> str:
    return render("note", sentence=sentence, **values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(strategy_titles=STRATEGY_TITLES, metric_titles=METRIC_TITLES)
    templates.tests.update(
        table=lambda part: isinstance(part, Table),
        plot=lambda part: isinstance(part, Plot),
        command=lambda part: isinstance(part, Command),
    )
    return templates
