"""Download a data set: its annotations, and only the photos that are needed. Run it again to resume."""

import argparse
import shlex

from rosa_core.cli.options import add_settings, settings_from
from rosa_core.evaluation.choices import DOWNLOADS
from rosa_core.language.wording import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="vizwiz", choices=DOWNLOADS, help="(default: vizwiz)")
    add_download_arguments(parser)
    add_settings(parser, ("data_folder", "language"))


def add_download_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, metavar="N", help="stop after N questions")
    parser.add_argument("--mirror", default="", metavar="URL", help="download from a server with the same layout")


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)


def run(arguments: argparse.Namespace) -> None:
    from rosa_core.evaluation import data

    settings = settings_from(arguments)
    data.download(arguments.name, settings, limit=arguments.limit, mirror=arguments.mirror)
    dataset = data.open_dataset(arguments.name, settings)
    folder = data.folder_of(arguments.name, settings)
    print(dataset.about.note)
    given = {"--limit": arguments.limit, "--mirror": arguments.mirror, "--data-folder": arguments.data_folder}
    command = ["rosa", "eval", arguments.name, *(str(part) for flag in given.items() if flag[1] for part in flag)]
    print(
        say("data.ready", settings.language, count=len(dataset.questions), folder=folder, command=shlex.join(command))
    )
