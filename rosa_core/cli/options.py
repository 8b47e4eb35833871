"""Flags made from `Settings`."""

import argparse
from collections.abc import Collection
from dataclasses import fields

from rosa_core.settings import Settings

ALL = tuple(option.name for option in fields(Settings))
ANSWERING = tuple(name for name in ALL if not name.endswith("_folder"))


def add_settings(parser: argparse.ArgumentParser, names: Collection[str] = ALL) -> None:
    group = parser.add_argument_group("settings (each is also a ROSA_* variable)")
    for option in fields(Settings):
        if option.name not in names:
            continue
        flag, help = f"--{option.name.replace('_', '-')}", option.metadata["help"]
        if option.default is False:
            group.add_argument(flag, action="store_true", default=None, help=help)
            continue
        if choices := option.metadata.get("choices"):
            help += f": {', '.join(choices)}"
        group.add_argument(
            flag, help=help if "(default" in help or option.default == "" else f"{help} (default: {option.default})"
        )


def settings_from(arguments: argparse.Namespace) -> Settings:
    return Settings.load(**{name: getattr(arguments, name, None) for name in ALL})
