"""Reapers Bridge: secret teams play to exactly 21 for the souls of the dead."""

from breadful.games.reapers_bridge.rules import ReapersBridge

__all__ = ["ReapersBridge"]
