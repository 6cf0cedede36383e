"""Bread and Chocolate: play up to draw, play down to discard, and empty your hand."""

from breadful.games.bread_and_chocolate.rules import BreadAndChocolate

__all__ = ["BreadAndChocolate"]
