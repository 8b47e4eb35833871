"""A model that needs no weights, small data sets, made-up runs and a download server on loopback."""

import hashlib
import json
import re
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from PIL import Image

from rosa_core.cli import main
from rosa_core.decoding.candidates import Candidate, ModelInfo
from rosa_core.evaluation import store
from rosa_core.evaluation.data.questions import About
from rosa_core.evaluation.store import AnswerLine
from rosa_core.evaluation.subsets import Labels

COLOURS = ("red", "green", "blue")


class SeededModel:
    """Names a colour that depends on the view's pixels, the question and the seed, as a real model's answer would."""

    info = ModelInfo("seeded", "1", "nothing")

    def __init__(self):
        self.generated = []

    def prepare(self, photo, views):
        pass

    def generate(self, photo, views, prompt, sampling):
        self.generated += [(photo.view_key(view), sampling) for view in views]
        rngs = {view: Random(f"{sampling.seed_for(photo, view)}/{prompt.question}") for view in views}
        return [
            Candidate(rng.choice(COLOURS), view, (-rng.random(),))
            for view, rng in rngs.items()
            for _ in range(sampling.count)
        ]

    def forget(self, key=None):
        pass


def write_noise(path, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGB", (40, 32), Random(seed).randbytes(40 * 32 * 3)).save(path)


def write_data(folder, count):
    rows = [{"image": f"photos/{n}.png", "question": f"Colour {n}?", "answers": ["red"] * 4} for n in range(count)]
    for number, row in enumerate(rows):
        write_noise(folder / row["image"], number)
    (folder / "data.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return folder / "data.jsonl"


def untimed(folder):
    return [replace(line, seconds=0) for line in store.read_run(folder).lines]


def line(number=0, *, right=True, **fields):
    """A scored line about photo `number`."""
    answer = fields.pop("answer", "tea" if right else "coffee")
    view = {"angle": 0, "crop": None}
    defaults = {
        "id": f"q{number}",
        "image": f"{number}.jpg",
        "subset": "turned",
        "strategy": "rosa",
        "seed": 0,
        "turn": 90,
        "direction": 270,
        "question": "What is it?",
        "references": ["tea"] * 10,
        "answer": answer,
        "certainty": "sure",
        "seconds": 1.0,
        "view": view,
        "evidence": {"probability": 0.5},
        "scores": {**dict.fromkeys(("em", "acc", "sas", "supported"), float(right)), "unanswerable": False},
        "candidates": [{"text": answer, "score": -0.5, "finished": True, **view}],
    }
    return AnswerLine(**defaults | fields)


def run_of(lines, **about):
    data = About(**{"source": "nowhere.csv", "title": "made-up data", "fingerprint": "0", **about})
    labels = {each.id: Labels(each.id, each.image, each.direction, "long", 40) for each in lines}
    return store.Run(store.Header({"model": "made-up"}, data, ["rosa eval nowhere.csv"], ["none"]), labels, lines)


def save_run(folder, run):
    store.begin(folder, run.header)
    store.append(folder, store.LABELS, run.labels.values())
    store.append(folder, store.ANSWERS, run.lines)
    return folder


@contextmanager
def file_server(files):
    """Serves `files` by path, with ranges. Paths put in `.cut` are cut off halfway, once."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            """What a model hub tells of a file."""
            if self.path not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(files[self.path]).hexdigest())
            self.send_header("Content-Length", str(len(files[self.path])))
            return self.end_headers()

        def do_GET(self):
            self.path = self.path.partition("?")[0]
            server.keys.add(self.headers.get("Authorization"))
            start = int(re.sub(r"\D", "", self.headers.get("Range", "0"))) if server.ranges else 0
            server.asked.append((self.path, start))
            if self.path not in files or start >= len(files[self.path]):
                return self.send_error(416 if self.path in files else 404)
            body = files[self.path][start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            cut = self.path in server.cut
            server.cut.discard(self.path)
            self.wfile.write(body[: len(body) // 2] if cut else body)
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.files = f"http://127.0.0.1:{server.server_port}", files
        server.asked, server.cut, server.keys, server.ranges = [], set(), set(), True
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


if __name__ == "__main__":  # `rosa` on the seeded model, for tests that need real processes
    import rosa_core.assistant
    from rosa_core.evaluation import scoring

    scoring.embed = lambda texts: None  # which spares each process the import of torch
    rosa_core.assistant.load_model = lambda settings: SeededModel()
    sys.exit(main())
