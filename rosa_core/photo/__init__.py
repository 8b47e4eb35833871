"""Opening a photo, viewing it, and what can be told from it without a question."""
