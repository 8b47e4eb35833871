"""Making Gradio forget its visitors, and its queue fair. All use of its inner parts is here."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr
from anyio import from_thread
from gradio.context import LocalContext

from rosa_core.language.wording import say
from rosa_core.ui.limits import MAX_STEPPED_ASIDE

_places_aside = threading.Semaphore(MAX_STEPPED_ASIDE)


class DiscreetBlocks(gr.Blocks):
    def validate_inputs(self, block_fn: Any, inputs: list[Any]) -> None:
        """Given too few inputs, Gradio would log those that it got."""
        try:
            super().validate_inputs(block_fn, inputs)
        except ValueError:
            raise gr.Error(say("server.bad_request"), print_exception=False) from None


def calm_queue(app: gr.Blocks) -> None:
    queue = app._queue
    queue.sleep_when_free = 0.01  # it would wake 1,000 times a second, on the model's cores
    # Even with monitoring off, it would keep 10,000 events and summarise them all after each one.
    queue.ANALYTICS_MAX_EVENTS, queue.ANAYLTICS_CACHE_FREQUENCY = 1, 10**9


@contextmanager
def stepping_aside(line: str) -> Iterator[None]:
    """Call within an event. The next in its line may start meanwhile, unless too many have stepped aside."""
    app = LocalContext.blocks.get(None)
    if not app or not _places_aside.acquire(blocking=False):
        yield
        return
    events = app._queue.event_queue_per_concurrency_id[line]

    def count(change: int) -> None:
        events.current_concurrency += change

    try:
        from_thread.run_sync(count, -1)  # on the loop, which also changes it
        yield
    finally:
        from_thread.run_sync(count, 1)
        _places_aside.release()


def forget_this_session() -> None:
    """Call within an event. Gradio would keep the session's last inputs, and so its question."""
    app, request = LocalContext.blocks.get(None), LocalContext.request.get(None)
    if app and request and request.session_hash:
        with app.state_holder.lock:
            app.state_holder.session_data.pop(request.session_hash, None)
            app.state_holder.time_last_used.pop(request.session_hash, None)


def forget_idle_sessions(app: gr.Blocks) -> None:
    """Call on the server's event loop. The queue would keep an entry for each session that ever used it."""
    waiting, messages = app._queue.pending_event_ids_session, app._queue.pending_messages_per_session
    for session in [session for session, events in waiting.items() if not events or session not in messages]:
        del waiting[session]
        messages.pop(session, None)
