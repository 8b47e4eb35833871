"""Write commands.md from the real commands: `python docs/make_commands.py`."""

import argparse
from dataclasses import fields
from pathlib import Path

from rosa_core.cli import build_parser
from rosa_core.settings import Settings

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

Written by `python docs/make_commands.py`. Results go to standard output and progress to standard error. Bad input exits
2 with one sentence. A setting is a flag, a `ROSA_*` variable (`--max-pixels` is `ROSA_MAX_PIXELS`) and a keyword of
`Assistant`; the flag or keyword wins. The [Python API](python.md) describes the fields of `--json`."""
SETTINGS = {option.name for option in fields(Settings)}


def row(action: argparse.Action) -> str:
    value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
    return f"| `{' '.join([*action.option_strings[-1:], value]).strip()}` | {action.help or ''} |"


def page() -> str:
    commands = next(action.choices for action in build_parser()._actions if isinstance(action.choices, dict))
    sections, settings = [INTRODUCTION], {}
    for name, command in commands.items():
        actions = [action for action in command._actions if action.dest != "help"]
        shared = {action.option_strings[0]: row(action) for action in actions if action.dest in SETTINGS}
        own = [row(action) for action in actions if action.dest not in SETTINGS]
        settings |= shared
        sections += [f"## rosa {name}", command.description]
        sections += ["\n".join(["| Argument | Meaning |", "| --- | --- |", *own])] if own else []
        sections += [f"Settings: {', '.join(f'`{flag}`' for flag in shared)}."] if shared else []
    sections += ["## Settings", "\n".join(["| Setting | Meaning |", "| --- | --- |", *settings.values()])]
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
