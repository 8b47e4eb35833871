"""Read all the text in photos of one thing, or in a document."""

import argparse
import json
from dataclasses import asdict

from rosa_core.cli.options import add_settings, settings_from
from rosa_core.language.wording import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="a photo, any way up, a PDF or a many-page TIFF")
    parser.add_argument("--json", action="store_true", help="print one JSON object with the details")
    add_settings(parser, ["language"])


def run(arguments: argparse.Namespace) -> None:
    from rosa_core.assistant import Assistant

    reading = Assistant(settings_from(arguments)).read(arguments.files)
    if arguments.json:
        print(json.dumps({"text": reading.text, **asdict(reading)}))
    else:
        print(printable("\n\n".join([*reading.paragraphs, *reading.notes])))
