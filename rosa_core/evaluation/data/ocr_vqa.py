"""A seeded draw from the test split of OCR-VQA, kept as a data file and its photos."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from huggingface_hub import HfApi, constants
from huggingface_hub.errors import HTTPError

from rosa_core.errors import RosaError
from rosa_core.evaluation.data import user_file
from rosa_core.evaluation.data.download import exclusively
from rosa_core.evaluation.data.questions import PAPER_DRAW, Dataset, shuffled
from rosa_core.files import write_whole

REPOSITORY = "howard-hou/OCR-VQA"
_DRAW, _SHARDS = "test-draw.jsonl", "parquet"


def read(folder: Path) -> Dataset:
    dataset = user_file.read(folder / _DRAW)
    note = f"A seeded draw of ours, of {len(dataset.questions):,} questions from the test split."
    about = replace(dataset.about, source="ocr-vqa", title="OCR-VQA", note=note, paper="ocr-vqa", upright=True)
    return replace(dataset, about=about)


def download(folder: Path, *, mirror: str = "") -> None:
    """The photos come inside the split's Parquet files, which are deleted once the drawn ones are out."""
    if (folder / _DRAW).exists():
        return
    with exclusively(folder):
        if (folder / _DRAW).exists():  # Another process was first.
            return
        shards = _fetch_shards(folder / _SHARDS, mirror.rstrip("/") or constants.ENDPOINT)
        rows = {
            f"{cover['image_id']}/{number}": {"image": _image(cover), "question": question, "answers": [answer]}
            for cover in _covers(shards, "questions", "answers")
            for number, (question, answer) in enumerate(zip(cover["questions"], cover["answers"], strict=True))
            if answer.strip()
        }
        drawn = [rows[name] for name in shuffled(rows)[:PAPER_DRAW]]
        wanted = {row["image"] for row in drawn}
        for cover in _covers(shards, "image"):
            if _image(cover) in wanted:
                write_whole(folder / _image(cover), cover["image"]["bytes"])
        write_whole(folder / _DRAW, "".join(f"{json.dumps(row)}\n" for row in drawn))
        shutil.rmtree(folder / _SHARDS)


def _fetch_shards(folder: Path, host: str) -> list[Path]:
    hub = HfApi(endpoint=host, token=False)  # The data is public, and a mirror must not see the user's token.
    try:
        names = [file.path for file in hub.list_repo_tree(REPOSITORY, "data", repo_type="dataset")]
        shards = [
            Path(str(hub.hf_hub_download(REPOSITORY, name, repo_type="dataset", local_dir=folder)))
            for name in names
            if name.startswith("data/test")
        ]
    except (HTTPError, OSError, ValueError) as error:
        raise RosaError("data.interrupted", host=urlsplit(host).hostname, file=REPOSITORY) from error
    if not shards:
        raise RosaError("data.empty", file=REPOSITORY)
    return shards


def _covers(shards: Sequence[Path], *columns: str) -> Iterator[Any]:
    from pyarrow import parquet  # slow to import

    for shard in shards:
        with parquet.ParquetFile(shard) as table:
            for batch in table.iter_batches(batch_size=100, columns=["image_id", *columns]):
                yield from batch.to_pylist()


def _image(cover: Any) -> str:
    return f"covers/{Path(str(cover['image_id'])).name}.jpg"
