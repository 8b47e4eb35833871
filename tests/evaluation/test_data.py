"""The real download client, against a server on loopback with the layout of the real hosts."""

import hashlib
import io
import json
import shutil
import zipfile

import pyarrow
import pytest
from PIL import Image
from pyarrow import parquet

from rosa_core.evaluation import data
from rosa_core.evaluation.data import ocr_vqa, user_file, vizwiz
from rosa_core.settings import Settings
from tests.evaluation.fakes import file_server

ANNOTATIONS = "/VizWiz_final/vqa_data/Annotations.zip"
PHOTOS = "/VizWiz_visualization_img/"
NAMES = [f"VizWiz_{split}_{number:08}.jpg" for split in ("train", "val") for number in range(4)]
KEPT = [name for name in NAMES if name[-5] in "01"]  # Number 2 has too few votes, and 3 is unanswerable.


def jpeg(shade=0):
    file = io.BytesIO()
    Image.new("RGB", (32, 24), (shade, 0, 0)).save(file, "JPEG")
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def record(name):
    answers = ["tea"] * 5 + ["unanswerable" if name[-5] == "3" else "chai"] * 5
    return {"image": name, "question": "What is it?", "answers": [{"answer": answer} for answer in answers]}


@pytest.fixture
def host(monkeypatch):
    splits = {split: [name for name in NAMES if split in name] for split in ("train", "val")}
    files = {
        ANNOTATIONS: zipped({f"{split}.json": json.dumps([*map(record, names)]) for split, names in splits.items()})
    }
    for split, names in splits.items():
        votes = "".join(f"{name},What?,{2 if name[-5] == '2' else 3}\n" for name in names)
        files[f"/{vizwiz.VOTES_FOLDER}/vizwiz_skill_typ_{split}.csv"] = f"IMG,QSN,TXT,,\n{votes}".encode()
    files |= {PHOTOS + name: jpeg() for name in NAMES}
    monkeypatch.setattr(vizwiz, "ANNOTATIONS_SHA256", hashlib.sha256(files[ANNOTATIONS]).hexdigest())
    with file_server(files) as server:
        yield server


@pytest.fixture
def download(rosa, host, tmp_path):
    return lambda *words: rosa("data", *words, "--mirror", host.url, "--data-folder", tmp_path)


def photos_asked(host):
    return sorted(path.removeprefix(PHOTOS) for path, _ in host.asked if path.startswith(PHOTOS))


def test_only_the_needed_photos_are_downloaded_and_only_once(download, host):
    assert "2 photos of the draw are missing" in download("vizwiz", "--limit", 2).out
    assert len(photos_asked(host)) == 2
    assert "4 questions are ready" in download("vizwiz").out
    assert photos_asked(host) == KEPT
    host.asked.clear()
    assert (download("vizwiz").code, host.asked) == (0, [])


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("path", [ANNOTATIONS, PHOTOS + KEPT[0]])
def test_an_interrupted_download_says_so_and_resumes(download, host, path, ranges):
    host.cut, host.ranges = {path}, ranges
    first = download("vizwiz")
    assert first.code == 2
    assert "was cut off" in first.err
    assert "4 questions are ready" in download("vizwiz").out
    assert [start for asked, start in host.asked if asked == path] == [0, ranges * (len(host.files[path]) // 2)]


def test_a_download_killed_after_its_last_byte_is_finished(download, host, tmp_path):
    (tmp_path / "vizwiz").mkdir()
    (tmp_path / "vizwiz/Annotations.zip.part").write_bytes(host.files[ANNOTATIONS])
    assert download("vizwiz").code == 0


@pytest.mark.parametrize("path", [ANNOTATIONS, PHOTOS + KEPT[0], f"/{vizwiz.VOTES_FOLDER}/vizwiz_skill_typ_val.csv"])
def test_a_wrong_file_is_not_kept(download, host, path):
    right, host.files[path] = host.files[path], b"<html>Sign in to this network</html>"
    assert "arrived damaged" in download("vizwiz").err
    host.files[path] = right
    assert "4 questions are ready" in download("vizwiz").out


def test_a_photo_that_the_server_lacks_is_named_and_the_rest_arrive_at_full_size(download, host, tmp_path):
    del host.files[PHOTOS + KEPT[1]]
    large = io.BytesIO()
    Image.effect_noise((2592, 1936), 40).save(large, "JPEG", quality=95)
    host.files[PHOTOS + KEPT[0]] = large.getvalue()
    done = download("vizwiz")
    assert f"would not give {KEPT[1]} (status 404)" in done.err
    assert (done.code, "3 questions are ready" in done.out) == (0, True)
    assert f"Next: rosa eval vizwiz --mirror {host.url} --data-folder {tmp_path}" in done.out
    assert next(tmp_path.rglob(KEPT[0])).read_bytes() == large.getvalue()


@pytest.mark.parametrize("mirror", ["127.0.0.1/data", "http://127.0.0.1:port", "http://127.0.0.1:99999", "http://"])
def test_a_bad_mirror_is_one_sentence(rosa, tmp_path, mirror):
    done = rosa("data", "vizwiz", "--mirror", mirror, "--data-folder", tmp_path)
    assert (done.code, done.err) == (2, "--mirror must be a plain address, such as https://example.org/data.\n")


def test_a_folder_reads_the_same_zipped_or_not(download, tmp_path):
    download("vizwiz")
    folder = tmp_path / "vizwiz"

    def contents(source):
        questions = data.open_dataset(str(source), Settings()).questions
        return [(question.id, question.references, question.photo().key) for question in questions]

    plain = contents(folder)
    assert len(plain) == 4
    shutil.make_archive(folder / "val", "zip", folder, "val")
    shutil.rmtree(folder / "val")
    assert contents(folder) == plain
    assert contents(shutil.make_archive(tmp_path / "whole", "zip", tmp_path, "vizwiz")) == plain
    shutil.unpack_archive(folder / "Annotations.zip", folder / "Annotations")
    (folder / "Annotations.zip").unlink()
    assert contents(folder) == plain


def test_a_folder_without_skill_votes_is_not_called_vizwiz_text(download, tmp_path):
    download("vizwiz")
    for votes in tmp_path.glob("vizwiz/*.csv"):
        votes.unlink()
    assert data.open_dataset(str(tmp_path / "vizwiz"), Settings()).about.note.startswith("Not VizWiz-Text")


def test_ocr_vqa_is_a_seeded_draw_from_the_test_split(download, host, tmp_path, monkeypatch):
    covers = [
        {
            "image_id": f"{n}",
            "image": {"bytes": jpeg(n), "path": None},
            "questions": ["Who?", "What?"],
            "answers": [f"author {n}", f"title {n}"],
        }
        for n in range(20)
    ]
    listing = [{"type": "file", "path": "data/train-00000.parquet", "size": 1, "oid": ""}]
    for shard in range(2):
        file, path = io.BytesIO(), f"data/test-0000{shard}.parquet"
        parquet.write_table(pyarrow.Table.from_pylist(covers[shard::2]), file)
        host.files[f"/datasets/{ocr_vqa.REPOSITORY}/resolve/main/{path}"] = file.getvalue()
        listing.append({"type": "file", "path": path, "size": file.tell(), "oid": ""})
    host.files[f"/api/datasets/{ocr_vqa.REPOSITORY}/tree/main/data"] = json.dumps(listing).encode()
    monkeypatch.setattr(ocr_vqa, "PAPER_DRAW", 5)

    monkeypatch.setenv("HF_TOKEN", "secret")
    shard = host.files.pop(last := f"/datasets/{ocr_vqa.REPOSITORY}/resolve/main/{path}")
    assert "cut off or could not start" in download("ocr-vqa").err
    host.files[last] = shard
    assert "5 questions are ready" in download("ocr-vqa").out
    assert host.keys == {None}
    dataset = data.open_dataset("ocr-vqa", Settings(data_folder=str(tmp_path)))
    assert dataset.about.upright
    for question in dataset.questions:
        number = int(question.file.stem)
        assert question.references == (f"{'author' if question.text == 'Who?' else 'title'} {number}",)
        assert question.file.read_bytes() == jpeg(number)
    assert set(tmp_path.glob("ocr-vqa/covers/*")) == {question.file for question in dataset.questions}
    assert not list(tmp_path.glob("ocr-vqa/**/*.parquet"))


def test_the_papers_filter_keeps_6368_questions(shared):
    folder = shared / "vizwiz"
    note = vizwiz.read(folder, "vizwiz").about.note
    assert "keeps 6,368 questions here, and a seeded draw of ours takes 1,270" in note
    assert hashlib.sha256((folder / "Annotations.zip").read_bytes()).hexdigest() == vizwiz.ANNOTATIONS_SHA256


def test_the_development_names_find_their_questions_in_the_official_annotations(shared):
    ours = vizwiz.read_development(shared / "vizwiz").questions
    listed = user_file.read(shared / "vizwiz/text.jsonl").questions
    assert [(each.id, each.references) for each in ours] == [(each.id, each.references) for each in listed]
