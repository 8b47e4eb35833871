"""Choosing views, picking an answer among candidates, and judging how far to trust it."""
