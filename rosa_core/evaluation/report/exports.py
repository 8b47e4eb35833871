"""A report as Markdown and as CSV. Text from data files and models stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from rosa_core.evaluation.choices import METRIC_TITLES
from rosa_core.evaluation.report.parts import Command, Glossary, Part, Plot, Table
from rosa_core.evaluation.report.sections import about, headline, sections
from rosa_core.evaluation.store import AnswerLine
from rosa_core.evaluation.summary import Summary
from rosa_core.language.wording import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$@]|:(?=//)|(?<=www)\.")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def markdown(summary: Summary) -> str:
    blocks = ["# Evaluation report", as_markdown(about(summary)), as_markdown(headline(summary))]
    for section in sections(summary):
        blocks += [f"## {section.title}", *map(as_markdown, section.parts)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_markdown(part: Part) -> str:
    match part:
        case Table():
            rows = [[_escaped(cell) for cell in row] for row in (part.header, *part.rows)]
            widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
            rows.insert(1, ["-" * width for width in widths])
            lines = (f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
            return "\n".join((f"**{_escaped(part.caption)}**", "", *lines))
        case Plot():
            return f"![{_escaped(part.title)}]({part.name}.svg)\n\n{_escaped(part.description)}"
        case Glossary():
            return "\n".join(f"- **{_escaped(name)}**: {_escaped(text)}" for name, text in part.meanings.items())
        case Command():
            return f"    {' '.join(part.text.splitlines())}"
    return _escaped(part)


def results_csv(summary: Summary) -> str:
    plain = ("subset", "strategy", "n", "failed", "seeds", "seconds", "views", "supported", "heard", "words")
    bounds = [(metric, bound) for metric in METRIC_TITLES for bound in ("mean", "low", "high", "deviation")]
    rows = (
        [*map(row.get, plain), *((row["estimates"][metric] or {}).get(bound) for metric, bound in bounds)]
        for row in summary["results"]
    )
    return _csv([*plain, *(f"{metric}_{bound}".removesuffix("_mean") for metric, bound in bounds)], rows)


def answers_csv(lines: Sequence[AnswerLine]) -> str:
    plain = (
        "image",
        "question",
        "subset",
        "turn",
        "strategy",
        "seed",
        "answer",
        "spoken",
        "certainty",
        "seconds",
        "error",
    )
    metrics = (*METRIC_TITLES, "supported", "heard")
    rows = (
        [*(getattr(line, name) for name in plain), *map(line.score, metrics), "|".join(line.references or ())]
        for line in lines
    )
    # Without a byte-order mark, Excel garbles all but ASCII.
    return "\ufeff" + _csv([*plain, *metrics, "references"], rows)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return file.getvalue()


def _inert(cell: str) -> str:
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
