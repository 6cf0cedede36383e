"""Explaining a small game, exactly. docs/analysis.md is the guide."""

from breadful.solvers.correlated import correlated_equilibrium
from breadful.solvers.dominance import dominance
from breadful.solvers.induction import backward_induction
from breadful.solvers.normal_form import normal_form
from breadful.solvers.ranges import ranges
from breadful.solvers.rationality import check
from breadful.solvers.words import in_words

__all__ = [
    "backward_induction",
    "check",
    "correlated_equilibrium",
    "dominance",
    "in_words",
    "normal_form",
    "ranges",
]
