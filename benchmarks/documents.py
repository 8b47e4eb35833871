"""PDFs with real text in them."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def typeset_pdf(pages: Sequence[Sequence[str | tuple[str, dict[str, Any]]]]) -> bytes:
    """A line is a text, or (text, options for `Figure.text`)."""
    file = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42, "text.parse_math": False}), PdfPages(file) as pdf:
        for lines in pages:
            page = Figure(figsize=(8.5, 11))
            for row, line in enumerate(lines):
                text, options = line if isinstance(line, tuple) else (line, {})
                placed: dict[str, Any] = {"x": 0.1, "y": 0.9 - 0.02 * row, "s": text, "fontsize": 11}
                page.text(**placed | options)
            pdf.savefig(page)
    return file.getvalue()
