"""The tab's HTML. Templates escape everything, so text from data files and models stays text.

Its controls are plain forms. Gradio's own radio buttons ignore the arrow keys, name no group, and keep their choices on
the server, which forgets them when it is started again.
"""

import base64
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES
from rosa_core.evaluation.report import Report
from rosa_core.evaluation.report.parts import Command, Glossary, Plot, Table
from rosa_core.evaluation.report.sections import STRATEGY_MEANINGS, about, headline, sections

# Gradio's own progress text is noise to a screen reader, and these events are no part of the API.
QUIETLY: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
_CONNECT = (
    "import(new URL('rosa_api/site/forms.js', document.baseURI)).then(forms => forms.connect(element, trigger, watch));"
)

Sent = defaultdict[str, str]  # a form's fields, with the `control` that was used; none when the tab was opened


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


def form(html: str) -> gr.HTML:
    """A panel that sends its form as `input` when it is used, and as `select` while something is in progress."""
    return panel(html, js_on_load=_CONNECT)


def sent_by(event: gr.EventData) -> Sent:
    fields = event._data if isinstance(event._data, dict) else {}
    return defaultdict(str, {name: value for name, value in fields.items() if isinstance(value, str)})


def whole_number(text: str) -> int:
    """Or 0, which no field accepts."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


@cache
def _templates() -> jinja2.Environment:
    folder = Path(__file__).with_name("templates")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(
        strategy_titles=STRATEGY_TITLES,
        strategy_meanings=STRATEGY_MEANINGS,
        metric_titles=METRIC_TITLES,
    )
    templates.tests.update(
        table=lambda part: isinstance(part, Table),
        plot=lambda part: isinstance(part, Plot),
        command=lambda part: isinstance(part, Command),
        glossary=lambda part: isinstance(part, Glossary),
    )
    return templates
