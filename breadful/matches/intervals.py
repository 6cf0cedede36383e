"""95% intervals that stay honest on a handful of games, and how they are written."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import fmean, stdev
from typing import NamedTuple

from breadful.rational import Number

Z = 1.959964


class Figure(NamedTuple):
    """A number that is exact, or else has a 95% interval."""

    value: Number
    interval: tuple[float, float] | None = None

    def __str__(self) -> str:
        return self._worded(decimal)

    def as_chance(self) -> str:
        return self._worded(percent)

    def _worded(self, write: Callable[[Number], str]) -> str:
        if self.interval is None:
            return f"{write(self.value)} (exact)"
        low, high = self.interval
        return f"{write(self.value)} (estimated: {write(low)} to {write(high)})"


def decimal(value: Number) -> str:
    if isinstance(value, Fraction) and value.denominator <= 100:
        return str(value)
    return f"{round(float(value), 3) + 0.0:.3f}"


def percent(value: Number) -> str:
    written = f"{float(value):.0%}"
    if written in ("0%", "100%") and 1e-9 < value < 1 - 1e-9:
        return "under 1%" if value < 0.5 else "over 99%"
    return written


def share_of(count: float, trials: int) -> Figure:
    """With Wilson's interval."""
    share, spread = count / trials, Z * Z / trials
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Figure(share, (max(0.0, centre - half), min(1.0, centre + half)))


def mean_of(values: Sequence[float], lowest: float, highest: float) -> Figure:
    """The interval counts each extreme twice more, so that ten equal results prove nothing.

    For wins and losses this is the interval of Agresti and Coull.
    """
    padded = [*values, lowest, lowest, highest, highest]
    centre, half, mean = fmean(padded), Z * stdev(padded) / math.sqrt(len(padded)), fmean(values)
    low, high = max(lowest, centre - half), min(highest, centre + half)
    return Figure(mean, (min(low, mean), max(high, mean)))
