"""Notebook views. What a click does is decided by plain objects."""
