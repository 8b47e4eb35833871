"""Answer a question about a photo."""

import argparse
import json
from pathlib import Path

from rosa_core.cli.memory import loading_for_good
from rosa_core.cli.options import ANSWERING, add_settings, settings_from
from rosa_core.cli.output import printable, write_file
from rosa_core.errors import RosaError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photo", metavar="PHOTO", help="a photo file, any way up")
    parser.add_argument("question", metavar="QUESTION", nargs="?", default="", help='default: "What is this?"')
    parser.add_argument("--audio", metavar="FILE", help="a recording of the question")
    parser.add_argument("--speak", metavar="OUT.wav", type=Path, help="also write the spoken answer here")
    parser.add_argument("--json", action="store_true", help="print one JSON object with the details")
    add_settings(parser, ANSWERING)


@loading_for_good()
def run(arguments: argparse.Namespace) -> None:
    from rosa_core.assistant import Assistant
    from rosa_core.photo.opening import open_photo

    if arguments.audio and arguments.question:
        raise RosaError("question.twice")
    assistant, photo = Assistant(settings_from(arguments)), open_photo(arguments.photo)
    answer = assistant.ask(photo, assistant.hear(arguments.audio) if arguments.audio else arguments.question)
    # Printed first, so that the text arrives even if speech fails.
    print(json.dumps(answer.as_dict()) if arguments.json else printable(answer.spoken), flush=True)
    if arguments.speak:
        write_file(arguments.speak, assistant.speak(answer.spoken))
