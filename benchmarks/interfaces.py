"""Each feature through each interface, on small and large inputs: `python -m benchmarks.interfaces`."""

import argparse
import io
import os
import subprocess
import tempfile
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import httpx
from gradio_client import Client, handle_file
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from benchmarks.browser import FakeDevices, launch_chromium
from benchmarks.documents import typeset_pdf
from benchmarks.drawing import draw_label, font, photograph
from benchmarks.large_run import save_large_run
from benchmarks.serving import ROSA, Timings, served
from benchmarks.tables import hardware, median_and_tail, table
from rosa_core.assistant import Assistant
from rosa_core.evaluation.report import read_report
from rosa_core.speech.speak import Speaker
from rosa_core.ui.ask.script import script

LARGE_RUN_ROWS = 12_700  # ten times the paper's questions
QUESTION, FOLLOW_UP = "What is in this tin?", "What colour is it?"
PRINTED = "What is the weight?"  # the print settles it
_QUESTIONS, _QUESTIONS_A_PHOTO = 500, 25
# Not one sentence repeated, which the listener takes for noise.
_STORY = (
    "I came home from the market this morning with two heavy bags, and my neighbour helped me carry them upstairs. "
    "Now there are several tins on the kitchen table that all feel exactly alike. One should be soup, another is "
    "probably peaches, and the last may be food for the dog. My daughter is coming to lunch at one, and she cannot eat "
    "milk or nuts. Could you please tell me which of them I am holding, how long it needs to cook, and whether "
    "the date printed on the bottom has already passed? Thank you very much for your patience."
)
_PAUSE_MS = 3000  # between tasks, while the last answer's voice and pictures arrive
_UNTIL_ANSWERED = """button => new Promise(resolve => {
    const answer = document.getElementById("answer-text");
    new MutationObserver(() => answer.textContent && resolve()).observe(answer, {childList: true, subtree: true});
    document.getElementById(button).click();
})"""
_AFTER_RECORDING = """() => new Promise(resolve => {
    const answer = document.getElementById("answer-text"), {stop} = MediaRecorder.prototype;
    MediaRecorder.prototype.stop = function () {
        const ended = performance.now();
        new MutationObserver(() => answer.textContent && resolve((performance.now() - ended) / 1000))
            .observe(answer, {childList: true});
        (MediaRecorder.prototype.stop = stop).call(this);
    };
    document.getElementById("speak").click();
})"""


@dataclass(frozen=True)
class Inputs:
    """Files that are new in each round, so that no cache has seen them."""

    small: Path
    large: Path
    dense: Path
    short_recording: Path
    long_recording: Path


def make_inputs(folder: Path, rounds: int) -> Iterator[Inputs]:
    speaker, short, long = Speaker(), folder / "short.wav", folder / "long.wav"
    short.write_bytes(speaker.speak(QUESTION, "en"))
    with wave.open(io.BytesIO(speaker.speak(_STORY, "en"))) as said, wave.open(str(long), "wb") as cut:
        cut.setparams(said.getparams())
        cut.writeframes(said.readframes(30 * said.getframerate()))
    for seed in range(rounds):
        small, large, dense = (folder / f"{name}{seed}.jpg" for name in ("small", "large", "dense"))
        label = draw_label(["Lentil stew", "Net weight 415 g"], angle=170, seed=seed, size=(1296, 968))
        label.save(small, quality=90)
        label.resize((8000, 6000)).save(large, quality=90)
        sheet, rng = Image.new("RGB", (1500, 2000), "white"), Random(seed)
        text = "\n".join(" ".join(rng.choices(_STORY.split(), k=14)) for _ in range(50))
        ImageDraw.Draw(sheet).multiline_text((80, 80), text, "black", font(26), spacing=12)
        photograph(sheet, angle=3, seed=seed, size=(1800, 2400), fill=0.95).save(dense, quality=90)
        yield Inputs(small, large, dense, short, long)


def python(timings: Timings, rounds: list[Inputs]) -> None:
    assistant = Assistant()
    timings.of("Python", "load and warm up", assistant.warm_up)

    def by_voice(inputs: Inputs) -> bytes:
        return assistant.speak(assistant.ask(inputs.small, assistant.hear(inputs.short_recording)).spoken)

    for inputs in rounds:
        answer = timings.of("Python", "ask, new photo", assistant.ask, inputs.small, QUESTION)
        history = [(QUESTION, answer.text)]
        timings.of("Python", "ask, follow-up", assistant.ask, inputs.small, FOLLOW_UP, history=history)
        timings.of("Python", "hear, ask and speak, prepared photo", by_voice, inputs)
        assistant.forget()
        timings.of("Python", "ask what the print settles, new photo", assistant.ask, inputs.small, PRINTED)
        assistant.prepare(inputs.small)
        timings.of("Python", "describe", assistant.describe, inputs.small)
        timings.of("Python", "ask, new 48-megapixel photo", assistant.ask, inputs.large, QUESTION)
        reading = timings.of("Python", "read a dense page", assistant.read, inputs.dense)
        timings.of("Python", "speak a dense page", assistant.speak, reading.text)
        timings.of("Python", "hear 30 seconds", assistant.hear, inputs.long_recording)


def growth(timings: Timings, _rounds: list[Inputs]) -> None:
    """Ten times the pages, sides or words should cost about ten times the time."""
    assistant, rng = Assistant(), Random(0)
    assistant.ask(draw_label(["Net weight 1 g"]), PRINTED)
    for count in (2, 20):
        pages = [[" ".join(rng.choices(_STORY.split(), k=12)) for _ in range(40)] for _ in range(count)]
        pdf = typeset_pdf([*pages[:-1], [*pages[-1], "Net weight 415 g"]])
        timings.of("Python", f"ask, PDF of {count} pages of 480 words", assistant.ask, pdf, PRINTED)
        text = assistant.read(pdf).paragraphs
        timings.of("Python", f"pronounce those {count} pages for the page", script, text, [], "en")
        sides = [
            draw_label(["Net weight 415 g" if side else "Lentil stew"], seed=count + side) for side in range(count)
        ]
        timings.of("Python", f"ask, {count} sides", assistant.ask, sides, PRINTED)


def memory(timings: Timings, _rounds: list[Inputs]) -> None:
    """One question in 25 goes to the vision model."""
    with served(timings) as (url, resident):
        predict = Client(url, verbose=False).predict
        for seed in range(_QUESTIONS // _QUESTIONS_A_PHOTO):
            file = io.BytesIO()
            draw_label(["Lentil stew", f"Net weight {400 + seed} g"], seed=seed, size=(1296, 968)).save(file, "JPEG")
            name = httpx.post(f"{url}rosa_api/photos", content=file.getvalue(), timeout=60).json()["photo"]
            for question in (QUESTION, *[PRINTED] * (_QUESTIONS_A_PHOTO - 1)):
                predict(name, question, api_name="/ask")
            httpx.delete(f"{url}rosa_api/photos/{name}")
            if (seed + 1) % 4 == 0:
                print(f"- After {(seed + 1) * _QUESTIONS_A_PHOTO} questions: {resident()}")


def command_line(timings: Timings, rounds: list[Inputs]) -> None:
    commands = [("rosa --help", ["--help"])] * 5 + [
        ("rosa ask, loading included", ["ask", rounds[0].small, QUESTION]),
        ("rosa ask, what the print settles", ["ask", rounds[0].small, PRINTED]),
        ("rosa read, dense page", ["read", rounds[0].dense]),
    ]
    for task, arguments in commands:
        timings.of("Command line", task, subprocess.run, [ROSA, *arguments], check=True, capture_output=True)


def client(timings: Timings, rounds: list[Inputs]) -> None:
    with served(timings) as (url, _):
        predict = Client(url, verbose=False).predict
        for inputs in rounds:
            name = "gradio_client"
            reply = timings.of(name, "ask, new photo", predict, handle_file(inputs.small), QUESTION, api_name="/ask")
            history = [(QUESTION, reply["answer"])]
            timings.of(name, "ask, follow-up", predict, reply["photo"], FOLLOW_UP, history, api_name="/ask")
            timings.of(name, "ask, new 48-megapixel photo", predict, handle_file(inputs.large), api_name="/ask")
            timings.of(name, "read a dense page", predict, handle_file(inputs.dense), api_name="/read")


def page(timings: Timings, rounds: list[Inputs]) -> None:
    with served(timings) as (url, _), sync_playwright() as playwright:
        devices = FakeDevices(rounds[0].small.parent)
        tab = launch_chromium(playwright, devices).new_context(permissions=["microphone"]).new_page()

        def visit() -> None:
            tab.goto(url)
            tab.locator("#take").wait_for()

        def press(button: str, question: str, photo: Path | None) -> None:
            if photo:
                tab.locator("#choose-input").set_input_files(photo)
            tab.locator("#question").fill(question)
            tab.evaluate(_UNTIL_ANSWERED, button)

        def open_evaluation() -> None:
            tab.get_by_role("tab", name="Evaluation").click()
            tab.locator("#run-results table").first.wait_for()

        def open_run(name: str) -> None:
            tab.get_by_role("radio", name=f"Yours: {name}").check()
            tab.locator("#run-status", has_text="a large run").wait_for()

        def next_question() -> None:
            tab.get_by_role("button", name="Next question").click()
            tab.locator("#replay-status", has_text="Question 2 of").wait_for()

        timings.of("Page", "open", visit)
        for inputs in rounds:
            for task, question, button, photo in (
                ("ask, new photo", QUESTION, "send", inputs.small),
                ("ask, follow-up", FOLLOW_UP, "send", None),
                ("ask, new 48-megapixel photo", QUESTION, "send", inputs.large),
                ("read a dense page", "", "read", inputs.dense),
            ):
                tab.wait_for_timeout(_PAUSE_MS)
                timings.of("Page", task, press, button, question, photo)
            press("send", QUESTION, inputs.small)
            for question in (QUESTION, PRINTED):
                devices.say(question)
                tab.wait_for_timeout(_PAUSE_MS)
                timings["Page", f"end of recording to the answer: {question}"].append(tab.evaluate(_AFTER_RECORDING))
        timings.of("Page", "open the Evaluation tab", open_evaluation)
        for name in ("reported", "unreported"):
            visit()
            open_evaluation()
            tab.locator("#replay h3").first.wait_for()
            timings.of("Page", f"large run, {name}: results and replay", open_run, name)
            timings.of("Page", "large run: next question", next_question)


def main() -> None:
    interfaces = {each.__name__: each for each in (command_line, client, page, python, growth, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=interfaces, default=interfaces)
    arguments, timings = parser.parse_args(), Timings(list)
    print(f"{hardware()}\n")
    with tempfile.TemporaryDirectory() as folder:
        rounds = list(make_inputs(Path(folder), arguments.rounds))
        runs = os.environ["ROSA_RUNS_FOLDER"] = f"{folder}/runs"
        if "page" in arguments.only:
            for name in ("reported", "unreported"):
                save_large_run(Path(runs, name), LARGE_RUN_ROWS)
            read_report(Path(runs, "reported")).save(Path(runs, "reported"))
        try:
            for name in arguments.only:
                interfaces[name](timings, rounds)
        finally:
            rows = [[*key, len(seconds), *median_and_tail(seconds)] for key, seconds in timings.items()]
            print("", table(["Interface", "Task", "Runs", "Median seconds", "95th percentile"], rows), sep="\n")


if __name__ == "__main__":
    main()
