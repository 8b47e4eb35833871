"""A seeded draw from the test split of OCR-VQA, kept as a data file and its photos."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx
import huggingface_hub

from rosa_core.errors import RosaError
from rosa_core.evaluation.data import user_file
from rosa_core.evaluation.data.download import connect, exclusively, fetch, has_sha256
from rosa_core.evaluation.data.questions import PAPER_DRAW, Dataset, shuffled
from rosa_core.evaluation.files import write_whole

REPOSITORY = "howard-hou/OCR-VQA"
_DRAW = "test-draw.jsonl"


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
        shards = _fetch_shards(folder, mirror.rstrip("/") or huggingface_hub.constants.ENDPOINT)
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
        for shard in shards:
            shard.unlink()


def _fetch_shards(folder: Path, host: str) -> list[Path]:
    with connect() as client:
        try:
            listing = client.get(f"{host}/api/datasets/{REPOSITORY}/tree/main/data").raise_for_status().json()
            checksums = {file["path"]: file["lfs"]["oid"] for file in listing if file["path"].startswith("data/test")}
        except (httpx.HTTPError, ValueError, KeyError) as error:
            raise RosaError("data.interrupted", host=httpx.URL(host).host, file=REPOSITORY) from error
        for path, checksum in checksums.items():
            url = f"{host}/datasets/{REPOSITORY}/resolve/main/{path}"
            fetch(client, url, folder / Path(path).name, has_sha256(checksum))
    if not checksums:
        raise RosaError("data.empty", file=REPOSITORY)
    return [folder / Path(path).name for path in checksums]


def _covers(shards: Sequence[Path], *columns: str) -> Iterator[Any]:
    from pyarrow import parquet  # slow to import

    for shard in shards:
        with parquet.ParquetFile(shard) as table:
            for batch in table.iter_batches(batch_size=100, columns=["image_id", *columns]):
                yield from batch.to_pylist()


def _image(cover: Any) -> str:
    return f"covers/{Path(str(cover['image_id'])).name}.jpg"
