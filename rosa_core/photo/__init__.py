"""Pixels only: opening a photo, viewing it, its light and focus, and its codes."""
