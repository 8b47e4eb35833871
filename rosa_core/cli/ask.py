"""Answer a question about a photo."""

import argparse
import json
from pathlib import Path

from rosa_core.cli.options import ANSWERING, add_settings, settings_from
from rosa_core.errors import RosaError
from rosa_core.language.wording import printable
from rosa_core.memory import loading_for_good


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photo", metavar="PHOTO", help="a photo file, any way up, or a PDF")
    parser.add_argument("question", metavar="QUESTION", nargs="?", default="", help='default: "What is this?"')
    parser.add_argument("--also", metavar="PHOTO", action="append", default=[], help="another side of the same thing")
    parser.add_argument("--audio", metavar="FILE", help="a recording of the question")
    parser.add_argument("--speak", metavar="OUT.wav", type=Path, help="also write the spoken answer here")
    parser.add_argument("--json", action="store_true", help="print one JSON object with the details")
    add_settings(parser, ANSWERING)


@loading_for_good()
def run(arguments: argparse.Namespace) -> None:
    from rosa_core.assistant import Assistant
    from rosa_core.photo.opening import read_file

    if arguments.audio and arguments.question:
        raise RosaError("question.twice")
    assistant = Assistant(settings_from(arguments))
    # Opened first, so that a bad file is reported before any model loads.
    sides = [side for path in (arguments.photo, *arguments.also) for side in assistant.sides_of(read_file(Path(path)))]
    answer = assistant.ask(sides, assistant.hear(arguments.audio) if arguments.audio else arguments.question)
    # Printed first, so that the text arrives even if speech fails.
    print(json.dumps(answer.as_dict()) if arguments.json else printable(answer.spoken), flush=True)
    if arguments.speak:
        try:
            arguments.speak.write_bytes(assistant.speak(answer.spoken))
        except OSError as error:
            raise RosaError("file.cannot_write", path=arguments.speak, reason=error.strerror) from error
