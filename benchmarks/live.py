"""The live camera on the real server: `python -m benchmarks.live`.

In Chromium, how long a turning tin's date takes to be answered once all of it is on the side that faces the camera.
Then how much five live visitors slow another's question.
"""

import argparse
import io
import itertools
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import httpx
from gradio_client import Client
from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import FakeDevices, launch_chromium
from benchmarks.drawing import draw_label, font
from benchmarks.serving import Timings, served
from benchmarks.tables import hardware, table
from benchmarks.tins import tin, turning, wrapped_label

EXPIRY, DATE, FRONT = "When does this expire?", "Use by 17 May 2029", ["#TOMATO", "#SOUP", "Net weight 400 g"]
_TURNS = ((0, 20), (90, 30), (183, 40), (262, 30))  # the tin's angle in the frame, and degrees a second
_SIZE = 44
_VISITORS = 5
_UNTIL_ANSWERED = """() => new Promise(resolve => {
    const answer = document.getElementById("answer-text"), video = document.getElementById("video");
    const seen = () => answer.textContent && resolve([answer.innerText, video.currentTime]);
    new MutationObserver(seen).observe(answer, {childList: true});
    document.getElementById("send").click();
})"""


def tins(browser: Browser, devices: FakeDevices, url: str) -> Iterator[list[object]]:
    dated = wrapped_label([FRONT, ["Packed 12 Jan 2026"], [DATE]], _SIZE)
    in_full_view = 240 - 90 + 180 * font(_SIZE).getlength(DATE) / dated.width  # degrees
    undated = wrapped_label([FRONT, ["Packed 12 Jan 2026"], ["Keep in a cool place"]], _SIZE)
    for label, angle, speed in [*((dated, *each) for each in _TURNS), (undated, 0, 40)]:
        devices.film(turning(label, speed, angle=angle))
        page = browser.new_context(permissions=["camera"]).new_page()
        page.goto(url)
        page.locator("#question").fill(EXPIRY)
        page.locator("#open-camera").click()
        page.locator("#capture").wait_for()
        heard, seconds = page.evaluate(_UNTIL_ANSWERED)
        page.context.close()
        yield [
            angle,
            speed,
            f"{seconds - (in_full_view / speed if label is dated else 0):.1f}",
            " ".join(heard.split()),
        ]


def visitors(url: str, rounds: int) -> Iterator[list[object]]:
    client, seeds = Client(url, verbose=False), itertools.count()

    def seconds_for(question: str) -> float:
        photo = _jpeg(draw_label(["Lentil stew", DATE], seed=next(seeds), angle=90))
        start = time.perf_counter()
        name = httpx.post(f"{url}rosa_api/photos", content=photo, timeout=120).json()["photo"]
        client.predict(name, question, api_name="/ask")
        return time.perf_counter() - start

    questions = ("What is this?", EXPIRY)
    alone = {question: median(seconds_for(question) for _ in range(rounds)) for question in questions}
    for doing in ("aiming", "looking"):
        stop = threading.Event()
        others = [threading.Thread(target=_visit, args=(url, doing, stop)) for _ in range(_VISITORS)]
        for other in others:
            other.start()
        for question in questions:
            among = median(seconds_for(question) for _ in range(rounds) if not stop.wait(1))
            yield [question, doing, f"{alone[question]:.2f}", f"{among:.2f}", f"{among / alone[question]:.2f}"]
        stop.set()
        for other in others:
            other.join()


def _visit(url: str, doing: str, stop: threading.Event) -> None:
    """The page's requests, without the cost of five browsers on the server's cores."""
    picture = tin(wrapped_label([FRONT]), 0)
    frame, small = _jpeg(picture), _jpeg(picture.resize((640, 480)))
    with httpx.Client(base_url=f"{url}rosa_api/", timeout=120) as server:
        while not stop.wait(0.15):
            server.post("aim", content=small).raise_for_status()
            if doing == "looking":
                name = server.post("photos?live=", content=frame).json()["photo"]
                server.post("seek", json={"question": EXPIRY, "photos": [name]}).raise_for_status()
                server.delete(f"photos/{name}")


def _jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("tins", "visitors"))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with served(Timings(list)) as (url, _), tempfile.TemporaryDirectory() as folder:
        if options.only != "visitors":
            with sync_playwright() as playwright:
                devices = FakeDevices(Path(folder))
                rows = tins(launch_chromium(playwright, devices), devices, url)
                print(table(["Angle", "Degrees a second", "Seconds", "Heard"], rows), flush=True)
        if options.only != "tins":
            columns = ["Question", "Five others are", "Seconds alone", "Among them", "Ratio"]
            print(table(columns, visitors(url, options.rounds)))
    print(hardware())


if __name__ == "__main__":
    main()
