"""The two tabs, and how they look."""

from pathlib import Path

import gradio as gr

from rosa_core.assistant import Assistant
from rosa_core.ui import ask, evaluation
from rosa_core.ui.ask.held import HeldPhotos
from rosa_core.ui.limits import MAX_WAITING
from rosa_core.ui.tidying import DiscreetBlocks

_HEADER = Path(__file__).with_name("header.html")
HEAD = """
<link rel="stylesheet" href="rosa_api/site/site.css">
<link rel="stylesheet" href="rosa_api/page/ask.css">
<link rel="stylesheet" href="rosa_api/site/evaluation.css">
<link rel="apple-touch-icon" href="rosa_api/site/icon.png">
"""


def build_app(assistant: Assistant, held: HeldPhotos) -> gr.Blocks:
    with DiscreetBlocks(title="ROSA", analytics_enabled=False) as app:
        gr.HTML(_HEADER.read_text(encoding="utf-8"), js_on_load=None, apply_default_css=False)
        with gr.Tab("Ask", elem_id="ask-tab"):
            ask.build_tab(assistant, held)
        with gr.Tab("Evaluation", elem_id="evaluation"):
            evaluation.build_tab(assistant)
    return app.queue(max_size=MAX_WAITING, api_open=False)


def theme() -> gr.themes.Base:
    """Gradio's parts in the colours of site.css, which pass WCAG contrast, and in fonts that need no download."""
    colours = {
        "body_background_fill": "page",
        "background_fill_primary": "page",
        "background_fill_secondary": "card",
        "block_background_fill": "card",
        "input_background_fill": "card",
        "body_text_color": "ink",
        "body_text_color_subdued": "soft-ink",
        "block_title_text_color": "ink",
        "block_label_text_color": "ink",
        "block_info_text_color": "soft-ink",
        "input_placeholder_color": "soft-ink",
        "input_border_color": "edge",
        "checkbox_border_color": "edge",
        "border_color_primary": "rule",
        "link_text_color": "accent",
        "slider_color": "accent",
        "checkbox_background_color_selected": "accent",
        "button_primary_background_fill": "accent",
        "button_primary_background_fill_hover": "accent",
        "button_primary_text_color": "on-accent",
        "button_secondary_background_fill": "card",
        "button_secondary_background_fill_hover": "tint",
        "button_secondary_border_color": "edge",
        "button_secondary_text_color": "ink",
    }
    both_modes = {name + mode: f"var(--rosa-{colour})" for name, colour in colours.items() for mode in ("", "_dark")}
    base = gr.themes.Base(text_size="lg", radius_size="lg", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    return base.set(
        color_accent="var(--rosa-accent)", button_border_width="2px", input_border_width="2px", **both_modes
    )
