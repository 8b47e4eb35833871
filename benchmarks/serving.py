"""The real server in a process of its own, and the times of work done on it."""

import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

ROSA = str(Path(sys.executable).with_name("rosa"))


class Timings(defaultdict[tuple[str, str], list[float]]):
    def of(self, interface: str, task: str, work: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        result = work(*arguments, **options)
        self[interface, task].append(time.perf_counter() - start)
        print(f"{interface}: {task}: {self[interface, task][-1]:.2f} s", file=sys.stderr)
        return result


@contextmanager
def served(timings: Timings) -> Iterator[tuple[str, Callable[[], str]]]:
    """Its address, and a function that tells its memory."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [ROSA, "serve", "--host", "127.0.0.1", "--port", str(port)], stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            if not timings.of("Command line", "rosa serve, until ready", server.stdout.readline):
                raise SystemExit("The server did not start.")
            yield f"http://127.0.0.1:{port}/", lambda: _memory(server.pid)
            print(f"- Server memory after the work: {_memory(server.pid)}")
        finally:
            server.terminate()


def _memory(pid: int) -> str:
    process = psutil.Process(pid)
    now = sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    status = Path(f"/proc/{pid}/status")
    peak = (
        f", peak {int(status.read_text().split('VmHWM:')[1].split()[0]) * 1024 / 1e9:.2f} GB" if status.exists() else ""
    )
    return f"{now / 1e9:.2f} GB resident{peak}"
