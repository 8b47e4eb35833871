"""The program that speaks one text into a file. It is run by path, so it imports nothing of ours."""

import json
import sys
import threading

import pyttsx3


def synthesise(text: str, voice: str, words_a_minute: int, path: str) -> None:
    engine = pyttsx3.init("espeak")
    engine.setProperty("voice", voice)
    engine.setProperty("rate", words_a_minute)
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(text, path)
    engine.runAndWait()
    finished.wait()  # runAndWait returns while eSpeak's own thread is still writing


if __name__ == "__main__":
    synthesise(**json.load(sys.stdin))
