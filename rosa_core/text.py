"""The answer normaliser, shared by voting and by metrics."""

import re


def normalise(text: str) -> str:
    """Lowercase words without articles or punctuation."""
    words = re.sub(r"[^\w\s'.:]|(?<!\d)\.|\.(?!\d)", " ", text.lower()).split()
    return " ".join(word for word in words if word not in {"a", "an", "the"})
