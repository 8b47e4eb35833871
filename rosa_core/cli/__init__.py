"""The `rosa` command. Each command is a module with `add_arguments` and `run`, and imports heavy libraries in `run`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from rosa_core.errors import RosaError
from rosa_core.language.wording import printable
from rosa_core.settings import Settings

COMMANDS = ("serve", "ask", "read", "eval", "data", "report", "calibrate", "check")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rosa", description="Ask what a photo says, whichever way up it is.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"rosa_core.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot carry most scripts
    language = "en"
    try:
        language = Settings.load(language=getattr(arguments, "language", None)).language
        return arguments.run(arguments) or 0
    except RosaError as error:
        print(printable(error.sentence(language)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
