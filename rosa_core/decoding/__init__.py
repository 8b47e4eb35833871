"""Choosing views, and picking an answer among the model's candidates."""
