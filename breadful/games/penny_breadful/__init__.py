"""Penny Breadful: everyone but you can see the slice that you lift."""

from breadful.games.penny_breadful.rules import PennyBreadful

__all__ = ["PennyBreadful"]
