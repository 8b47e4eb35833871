"""Hearing a spoken question, and speaking an answer."""
