"""Strategies: what each seat does at each of its information states."""

from breadful.strategy.table import Row, Strategy

__all__ = ["Row", "Strategy"]
