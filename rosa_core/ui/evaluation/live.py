"""A short run on the app's own model. It gives way to people's questions, outlives its page, and leaves no file."""

import contextvars
import io
import secrets
import threading
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from gradio.utils import get_space

from rosa_core.assistant import Assistant
from rosa_core.errors import RosaError
from rosa_core.evaluation import data
from rosa_core.evaluation.choices import DOWNLOADS, SUBSETS
from rosa_core.evaluation.plan import Plan
from rosa_core.evaluation.report import write_report
from rosa_core.evaluation.runner import Evaluation
from rosa_core.language.wording import say
from rosa_core.ui.evaluation.rendering import Reply, Sent, data_url, form_panel, render, report_values, whole_number
from rosa_core.ui.failures import plain_failures

MOST_QUESTIONS = 250
MOST_QUESTIONS_ON_A_SPACE = 3
KEPT_RUNS = 20  # of all visitors together, in memory
_STRATEGIES = ("greedy", "rosa", "guided")


@dataclass
class LiveRun:
    owner: str  # a random name that the visitor's browser keeps
    name: str  # of its export
    done: int = 0
    total: int = 0
    export: str = ""
    report: dict[str, object] = field(default_factory=dict)
    is_stopped: bool = False
    restarted_at: int | None = None  # how many were done when its owner last pressed Start again
    ending: list[str] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def said(self) -> str:
        if self.ended.is_set():
            return " ".join(self.ending)
        if self.is_stopped:
            return say("evaluating.stopping")
        progress = say("evaluating.working" if self.total else "evaluating.choosing", done=self.done, total=self.total)
        return f"{say('evaluating.still_going')} {progress}" if self.restarted_at == self.done else progress

    def work(self, assistant: Assistant, source: str, plan: Plan) -> None:
        """However it ends, the answers that were finished can be exported."""
        with self._telling_failure(), TemporaryDirectory(prefix="rosa-") as folder:
            with self._telling_failure():
                self._answer(assistant, source, plan, Path(folder))
            if self.total:
                how = "evaluating.finished" if self.done == self.total else "evaluating.stopped"
                self.ending.insert(0, say(how, done=self.done, total=self.total))
            if self.done:
                self._report(Path(folder))
        self.ended.set()

    @contextmanager
    def _telling_failure(self) -> Iterator[None]:
        try:
            with plain_failures():
                yield
        except RosaError as error:
            self.ending.append(str(error))

    def _answer(self, assistant: Assistant, source: str, plan: Plan, folder: Path) -> None:
        dataset = data.open_dataset(source, assistant.settings)
        evaluation = Evaluation(assistant, dataset, plan, folder, lambda: not self.is_stopped)
        self.total = len(evaluation.pending)
        if self.total != plan.limit:
            self.ending.append(say("evaluating.fewer" if self.total else "evaluating.empty"))
        for _ in evaluation.work():
            self.done += 1

    def _report(self, folder: Path) -> None:
        report, content = write_report(folder), io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.glob("[!.]*")):
                archive.write(path, f"{self.name}/{path.name}")
        self.report, self.export = report_values(report), data_url("application/zip", content.getvalue())
        self.ending += [say("evaluating.failed", count=n, reason=why) for why, n in report.summary["failures"].items()]
        self.ending.append(str(self.report["headline"]))


class LivePanel:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._most = MOST_QUESTIONS_ON_A_SPACE if get_space() else MOST_QUESTIONS
        self._runs: deque[LiveRun] = deque(maxlen=KEPT_RUNS)  # the newest first
        self._changing = threading.Lock()

    def build(self) -> None:
        form_panel("live_run", self._form(Sent(str)) + render("live_status"), self._act)

    def start(self, owner: str, source: str, subset: str, limit: int) -> LiveRun:
        """One runs at a time, on a thread of its own, so it holds no place in the line of questions."""
        if not owner or source not in self._sources() or subset not in SUBSETS:
            raise RosaError("server.bad_request")
        if not 1 <= limit <= self._most:
            raise RosaError("evaluating.limit", most=self._most)
        name = f"live-{source}-{subset}-{datetime.now():%Y%m%d-%H%M}-{secrets.token_hex(2)}"
        run = LiveRun(owner, name)
        with self._changing:
            if self._runs and not self._runs[0].ended.is_set():
                raise RosaError("evaluating.busy")
            self._runs.appendleft(run)
        plan = Plan((subset,), _STRATEGIES, (self._assistant.settings.seed,), limit)
        context = contextvars.copy_context()  # ZeroGPU finds the visitor's quota in it
        threading.Thread(target=context.run, args=(run.work, self._assistant, source, plan), daemon=True).start()
        return run

    def _act(self, sent: Sent) -> Reply:
        refusal, going = "", self._going(sent["owner"])
        if going and sent["control"] == "stop":
            going.is_stopped = True
        elif going and sent["control"] == "start":
            going.restarted_at = going.done
        elif sent["control"] == "start":
            try:
                going = self.start(sent["owner"], sent["source"], sent["subset"], whole_number(sent["limit"]))
            except RosaError as error:
                refusal = str(error)
        runs, is_watching = self._runs_of(sent["owner"]), sent["control"] == "progress"
        said = refusal or (runs[0].said if runs else say("evaluating.lost") if is_watching else "")
        parts = {} if sent["control"] else {"form": self._form(sent)}
        parts["status"] = render("live_status", said=said, going=going)
        if not (going and is_watching):
            parts["results"] = render("live_results", runs=runs)
        return Reply(parts=parts, again="progress" if going else None)

    def _runs_of(self, owner: str) -> list[LiveRun]:
        with self._changing:
            return [run for run in self._runs if run.owner == owner]

    def _going(self, owner: str) -> LiveRun | None:
        return next((run for run in self._runs_of(owner) if not run.ended.is_set()), None)

    def _form(self, sent: Sent) -> str:
        model = self._assistant.model.info.name
        return render("live", model=model, most=self._most, sources=self._sources(), subsets=SUBSETS, sent=sent)

    def _sources(self) -> list[str]:
        return ["samples", *(name for name in DOWNLOADS if data.folder_of(name, self._assistant.settings).is_dir())]
