"""A run of any size, to time reports and the Evaluation tab: the recorded run's lines under new names."""

from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from rosa_core.evaluation import store
from rosa_core.paths import ASSETS


def save_large_run(folder: Path, rows: int) -> None:
    """Each copy has answers and references of its own, so that none is embedded or scored only once."""
    recorded = store.read_run(ASSETS / "runs" / "vizwiz-dev")
    copies = ((copy, line) for copy in count() for line in recorded.lines)
    lines, labels = [], {}
    for copy, line in islice(copies, rows):
        name, image = f"{line.id}-{copy}", f"{copy}-{line.image}"
        references = [f"{each['text']} {copy}" for each in (line.candidates * 10)[:10]]
        answer = f"{line.answer} {copy}"
        lines.append(replace(line, id=name, image=image, question="What is it?", references=references, answer=answer))
        labels[name] = replace(recorded.labels[line.id], id=name, image=image)
    store.begin(
        folder,
        replace(
            recorded.header,
            data=replace(recorded.header.data, source=str(folder / "absent.jsonl"), title="a large run"),
        ),
    )
    store.append(folder, store.LABELS, labels.values())
    store.append(folder, store.ANSWERS, lines)
