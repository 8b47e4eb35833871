"""Serve the page, for this computer or for a phone at home."""

import argparse
import errno
import ipaddress
import os
import socket
import sys
from typing import Any

from rosa_core.cli.options import add_settings, settings_from
from rosa_core.errors import RosaError
from rosa_core.language.wording import say
from rosa_core.memory import loading_for_good, tune_allocator
from rosa_core.settings import Settings, is_zerogpu

_EVERYWHERE = ("", "0.0.0.0", "::")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="address to listen on (default: GRADIO_SERVER_NAME, or this computer only)")
    parser.add_argument("--port", help="port to listen on (default: GRADIO_SERVER_PORT, or 7860)")
    parser.add_argument("--lan", action="store_true", help="serve the home network, with HTTPS and an access code")
    parser.add_argument("--new-code", action="store_true", help="as --lan, with a new code that signs every phone out")
    parser.add_argument("--behind-proxy", action="store_true", help="a proxy guards --host, so ask for no access code")
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = settings_from(arguments)
    host = (arguments.host or os.environ.get("GRADIO_SERVER_NAME", "")).strip("[]")
    port = _port_number(arguments.port or os.environ.get("GRADIO_SERVER_PORT") or "7860")
    options: dict[str, Any] = {}
    is_lan = arguments.lan or arguments.new_code
    if is_lan and host in _EVERYWHERE:
        from rosa_core.ui.lan.home import home_address

        host = home_address()
    host = host or "127.0.0.1"
    # The port comes first, so that a new code is made only if it can be served.
    if_taken = "serve.code_unchanged" if arguments.new_code else "serve.port_in_use"
    is_private = _check_free(host, port, if_taken).is_loopback
    if is_lan or not (is_private or arguments.behind_proxy or "SPACE_ID" in os.environ):
        from rosa_core.ui.lan.home import HomeNetwork

        home = HomeNetwork(host, new_code=arguments.new_code)
        options, welcome = home.launch_options(settings.language), home.invitation(port, settings.language)
    else:
        welcome = say("serve.ready", settings.language, address=f"http://{_in_url(host)}:{port}/")
        if not is_private and "SPACE_ID" not in os.environ:
            welcome += "\n" + say("serve.unguarded", settings.language)

    tune_allocator()
    page = _start(settings, server_name=_in_url(host), server_port=port, **options)
    print(welcome, flush=True)
    page.block_thread()


@loading_for_good()
def _start(settings: Settings, **options: Any) -> Any:
    from rosa_core.assistant import Assistant
    from rosa_core.scheduling import on_brief_thread

    print(say("serve.starting", settings.language), file=sys.stderr)
    assistant = Assistant(settings)
    try:
        if is_zerogpu():
            assistant.warm_up()  # `spaces` patches torch for the thread that imports it
        else:
            on_brief_thread(assistant.warm_up)
    except RosaError as error:
        if error.key != "speech.no_model":
            raise
        print(error.sentence(settings.language), file=sys.stderr)  # typed questions still work

    from rosa_core.ui.server import launch

    return launch(assistant, prevent_thread_lock=True, quiet=True, **options)


def _port_number(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise RosaError("settings.number", name="port", low=1, high=65535, value=text)
    return int(text)


def _check_free(host: str, port: int, if_taken: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Try the port before the models take their time to load. Returns the address that `host` stands for."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            return ipaddress.ip_address(trial.getsockname()[0])
    except OSError as error:
        key = if_taken if error.errno == errno.EADDRINUSE else "serve.cannot_listen"
        raise RosaError(key, host=host, port=port) from error


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
