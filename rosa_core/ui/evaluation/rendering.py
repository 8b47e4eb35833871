"""The tab's HTML. Templates escape everything, so text from data files and models stays text.

Its controls are plain forms. Gradio's own radio buttons ignore the arrow keys, name no group, and keep their choices on
the server, which forgets them when it is started again.
"""

import base64
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import gradio as gr
import jinja2

from rosa_core.evaluation.choices import METRIC_TITLES, STRATEGY_TITLES
from rosa_core.evaluation.report import Report
from rosa_core.evaluation.report.parts import Command, Glossary, Plot, Table
from rosa_core.evaluation.report.sections import STRATEGY_MEANINGS, about, headline, sections
from rosa_core.ui.tidying import forget_this_session

_FRAME = '<p role="alert" class="notice">{{failure}}</p>${value}'
_CONNECT = "import(new URL('rosa_api/site/forms.js', document.baseURI)).then(forms => forms.connect(element, props));"
_AT_ONCE = 4

Sent = defaultdict[str, str]  # a form's fields, with the `control` that was used; none when the tab was opened


class Reply(TypedDict):
    parts: dict[str, str]  # the HTML of those that changed. Opening the tab gets them all, in order
    again: str | None  # a control for the page to send by itself, while something is in progress


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html").render(**values)


def report_values(report: Report) -> dict[str, object]:
    summary = report.summary
    plots = {name: data_url("image/svg+xml", svg.encode()) for name, svg in report.plots.items()}
    return {"about": about(summary), "headline": headline(summary), "sections": sections(summary), "plots": plots}


def data_url(kind: str, content: bytes) -> str:
    """Pictures and exports travel inside the page, so the server keeps no file and serves no path."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def panel(html: str, **options: Any) -> None:
    gr.HTML(html, **{"js_on_load": None, "apply_default_css": False, "elem_classes": "rosa-panel", **options})


def form_panel(name: str, html: str, act: Callable[[Sent], Reply]) -> None:
    """A panel that starts as `html`, and sends its form to `act` when it is opened or used."""

    def answer(fields: dict[str, Any]) -> dict[str, Any]:
        forget_this_session()
        given = fields.items() if isinstance(fields, dict) else ()
        return dict(act(Sent(str, {field: value for field, value in given if isinstance(value, str)})))

    panel(html, html_template=_FRAME, js_on_load=_CONNECT, endpoint=name, failure="")
    gr.api(answer, api_name=name, api_visibility="private", concurrency_limit=_AT_ONCE)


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
