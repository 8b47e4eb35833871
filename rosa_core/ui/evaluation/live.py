"""A short run on the app's own model. It gives way to people's questions, and leaves nothing on the server."""

import io
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr
from gradio.utils import get_space

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.evaluation import data
from rosa_core.evaluation.choices import DOWNLOADS, SUBSETS
from rosa_core.evaluation.plan import Plan
from rosa_core.evaluation.report import write_report
from rosa_core.evaluation.runner import Evaluation
from rosa_core.language.wording import say
from rosa_core.ui.evaluation.rendering import QUIETLY, data_url, note, panel, render, report_values, status
from rosa_core.ui.failures import plain_failures

MOST_QUESTIONS = 250
MOST_QUESTIONS_ON_A_SPACE = 3
_STRATEGIES = ("greedy", "rosa", "guided")


class LivePanel:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._most = MOST_QUESTIONS_ON_A_SPACE if get_space() else MOST_QUESTIONS
        self._one_at_a_time = threading.Lock()
        self._wanted_by: str | None = None  # the session whose run is going

        panel(render("live_heading", model=assistant.model.info.name, most=self._most))
        with gr.Row():
            self.source = gr.Radio(self.sources(), value="samples", label="Data")
            subset = gr.Radio(list(SUBSETS), value="turned", label="Subset to run")
        with gr.Row(elem_classes="rosa-controls"):
            limit = gr.Number(3, label="Number of questions", precision=0, min_width=120)
            start, stop = gr.Button("Start the run", variant="primary"), gr.Button("Stop the run")
        outputs = [status("live-status"), panel(elem_id="live-results")]
        start.click(self._run, [self.source, subset, limit], outputs, concurrency_limit=None, **QUIETLY)
        stop.click(self._stop, None, outputs[0], **QUIETLY)

    def sources(self) -> list[tuple[str, str]]:
        here = [name for name in DOWNLOADS if data.folder_of(name, self._assistant.settings).is_dir()]
        return [("samples (synthetic)", "samples"), *((name, name) for name in here)]

    def _run(self, source: str, subset: str, limit: int | None, request: gr.Request) -> Iterator[tuple[object, object]]:
        try:
            if source not in dict(self.sources()).values() or subset not in SUBSETS:
                raise RosaError("server.bad_request")
            if not 1 <= (limit or 0) <= self._most:
                raise RosaError("evaluating.limit", most=self._most)
            with plain_failures(), self._turn(request.session_hash), TemporaryDirectory(prefix="rosa-") as folder:
                plan = Plan((subset,), _STRATEGIES, (self._assistant.settings.seed,), limit)
                yield from self._work(source, plan, Path(folder))
        except RosaError as error:
            yield note(error), gr.skip()

    def _work(self, source: str, plan: Plan, folder: Path) -> Iterator[tuple[object, object]]:
        evaluation = Evaluation(self._assistant, data.open_dataset(source, self._assistant.settings), plan, folder)
        done, total = 0, len(evaluation.pending)
        yield note(say("evaluating.working", done=done, total=total), done=done, total=total), ""
        for done, _ in enumerate(evaluation.work(lambda: self._wanted_by is not None), 1):
            yield note(say("evaluating.working", done=done, total=total), done=done, total=total), gr.skip()
        ending = say("evaluating.finished" if done == total else "evaluating.stopped", done=done, total=total)
        if not done:
            yield note(ending), ""
            return
        report = write_report(folder)
        values = report_values(report)
        failures = [
            say("evaluating.failed", count=count, reason=why) for why, count in report.summary["failures"].items()
        ]
        yield (
            note(" ".join([ending, *failures, str(values["headline"])])),
            render("live_results", export=_zipped(folder), **values),
        )

    def _stop(self, request: gr.Request) -> object:
        if self._wanted_by != request.session_hash:
            return gr.skip()
        self._wanted_by = None
        return note(say("evaluating.stopping"))

    @contextmanager
    def _turn(self, session: str | None) -> Iterator[None]:
        """A second run is refused, since waiting in Gradio's queue would take a place from a question."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise RosaError("evaluating.busy")
        self._wanted_by = session or ""
        try:
            yield
        finally:
            self._wanted_by = None
            self._one_at_a_time.release()


def _zipped(folder: Path) -> str:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.glob("[!.]*")):
            archive.write(path, f"live-run/{path.name}")
    return data_url("application/zip", content.getvalue())
