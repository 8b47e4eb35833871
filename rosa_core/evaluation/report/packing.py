"""A compact copy of a run that may be shared: no question, reference or photo, and no path from this machine."""

import gzip
import shlex
from dataclasses import replace
from pathlib import Path

from rosa_core.errors import RosaError
from rosa_core.evaluation import store
from rosa_core.evaluation.report import Report
from rosa_core.evaluation.scoring import rescored_run
from rosa_core.evaluation.store import AnswerLine
from rosa_core.files import write_whole


def pack(folder: Path, target: Path, calibration: str = "") -> None:
    if (target / store.ANSWERS).exists():
        raise RosaError("run.occupied", folder=target)
    run = rescored_run(folder, calibration)
    labels = {key: replace(entry, image=_pathless(entry.image)) for key, entry in run.labels.items()}
    packed = store.Run(_packed_header(run.header), labels, list(map(_packed_line, run.lines)))
    store.write_header(target, packed.header)
    write_whole(target / store.LABELS, store.encode(labels.values()))
    write_whole(target / f"{store.ANSWERS}.gz", gzip.compress(store.encode(packed.lines), mtime=0))
    Report.of(packed).save(target)


def _packed_header(header: store.Header) -> store.Header:
    return replace(
        header,
        settings={**header.settings, "model": _pathless(header.settings["model"])},
        data=replace(header.data, source=_pathless(header.data.source)),
        commands=[shlex.join(map(_pathless, shlex.split(command))) for command in header.commands],
    )


def _packed_line(line: AnswerLine) -> AnswerLine:
    error = line.error and "The reason is left out of a packed run."  # It may name a path.
    return replace(line, image=_pathless(line.image), question=None, references=None, error=error)


def _pathless(word: str) -> str:
    return Path(word).name if Path(word).is_absolute() else word
