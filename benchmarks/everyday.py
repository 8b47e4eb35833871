"""Doses, dates, totals and the like, judged by what is heard: `python -m benchmarks.everyday [DATA.jsonl]`.

With no file the photos are generated. A file's rows have `image`, `question` and `answers`, as `rosa eval` takes them;
each photo gets a seeded quarter turn.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from random import Random

from PIL import Image

from benchmarks.cases import Case, cases
from benchmarks.tables import hardware, table
from rosa_core import Assistant
from rosa_core.answers.answer import Answer, Certainty
from rosa_core.language.figures import Kind, figures_in


class Outcome(StrEnum):
    RIGHT = "right"  # the answer was heard, or the photo holds none and none was given
    WRONG = "wrong"
    SILENT = "silent"


def judged(case: Case, answer: Answer) -> Outcome:
    if answer.certainty == Certainty.CANNOT_TELL:
        return Outcome.SILENT if case.right else Outcome.RIGHT
    is_heard = case.right and all(_squeezed(part) in _squeezed(answer.spoken) for part in case.right)
    return Outcome.RIGHT if is_heard else Outcome.WRONG


def judged_by_value(reference: str, answer: Answer, rounded: bool) -> Outcome:
    """The short answer must have the reference's value, and be heard. A name need only be heard."""
    if answer.certainty == Certainty.CANNOT_TELL:
        return Outcome.SILENT
    wanted, given = figures_in(reference), figures_in(answer.text)
    if len(wanted) != 1 or len(wanted[0].text) < len(reference) - 4:
        is_right = _squeezed(reference) in _squeezed(answer.spoken)
    elif not given or answer.text not in answer.spoken:
        is_right = False
    elif rounded:
        is_right = given[0].amount is not None and abs(given[0].amount - (wanted[0].amount or 0)) < 1
    else:
        is_right = wanted[0].numbers == given[0].numbers or (
            wanted[0].kind == Kind.DATE and bool(wanted[0].days & given[0].days)
        )
    return Outcome.RIGHT if is_right else Outcome.WRONG


def generated(assistant: Assistant, count: int, seed: int) -> Iterator[tuple[str, Outcome, Answer]]:
    for case in cases(range(count), seed):
        answer = assistant.ask(case.thing, case.question)
        yield f"{case.kind}{'' if case.right else ', no answer in view'}", judged(case, answer), answer


def from_file(assistant: Assistant, path: Path, rounded: bool) -> Iterator[tuple[str, Outcome, Answer]]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    photos = list(dict.fromkeys(row["image"] for row in rows))
    for row in rows:
        photo = Image.open(path.parent / row["image"]).rotate(90 * Random(row["image"]).randrange(4), expand=True)
        answer, half = assistant.ask(photo, row["question"]), ("even", "odd")[photos.index(row["image"]) % 2]
        yield f"{row['question']} ({half} photos)", judged_by_value(row["answers"][0], answer, rounded), answer


def _squeezed(text: str) -> str:
    """Spaces are not heard, nor is punctuation outside a number."""
    return re.sub(r"[^\w.,/-]|[.,/-](?!\d)", "", text.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--rounded", action="store_true", help="the file's answers are rounded to whole numbers")
    parser.add_argument("--count", type=int, default=100, help="generated photos")
    parser.add_argument("--seed", type=int, default=7, help="0 is the one that the tests use")
    options, assistant = parser.parse_args(), Assistant()
    data, counts = options.data, defaultdict[str, Counter[str]](Counter)
    replies = from_file(assistant, data, options.rounded) if data else generated(assistant, options.count, options.seed)
    for group, outcome, answer in replies:
        counts[group].update([outcome, f"{outcome} and {answer.certainty}"])
        if outcome != Outcome.RIGHT:
            print(f"{outcome}, {answer.certainty}: {answer.question} {answer.spoken}", flush=True)
    columns = ["right", "right and sure", "wrong", "wrong and sure", "silent"]
    print(
        table(
            ["Questions", *columns], ([group, *(counts[group][name] for name in columns)] for group in sorted(counts))
        )
    )
    print(hardware())


if __name__ == "__main__":
    main()
