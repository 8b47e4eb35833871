"""The Evaluation tab: a run's replay, its results, and a live run. Nothing is read until the tab is opened."""

from rosa_core.assistant import Assistant
from rosa_core.ui.evaluation.live import LivePanel
from rosa_core.ui.evaluation.rendering import panel, render
from rosa_core.ui.evaluation.replay import ReplayPanel


def build_tab(assistant: Assistant) -> None:
    panel(render("links"))
    ReplayPanel(assistant.settings).build()
    LivePanel(assistant).build()
