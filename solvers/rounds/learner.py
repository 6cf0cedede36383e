"""Regret matching on one round of Penny Breadful, and rounding its plans to exact ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from breadful.solvers.rounds.kernels import BEST, SWITCH, VALUE, sweep
from breadful.solvers.rounds.public_tree import Array, PublicTree

# At first every seat expects slips, so that it also learns what to do where play never leads.
_TREMBLE, _TREMBLING_ITERATIONS = 0.03, 10
_NOISE = 1e-14
_GRAINS = ((12, 3e-3), (720, 1e-6))  # a row's largest weight, and the gain below which it is tried
_MOST_REPAIRS = 3


class Problem(NamedTuple):
    tree: PublicTree
    chances: Array  # [world]
    worth: Array  # [seat, which of the other seats die] if the seat itself survives


class Draft(NamedTuple):
    plan: Array  # whole numbers only if no seat gains from deviating, as far as floats can tell
    gain: float  # the sum over seats, within this round


class Learner:
    def __init__(self, tree: PublicTree, mode: int, rng: np.random.Generator | None) -> None:
        weights = np.ones(tree.entries) if rng is None else 1 - rng.random(tree.entries)
        self.plan = weights / tree.row_totals(weights)
        self.iterations = 0
        self._mode = mode
        self._regrets, self._scratch = np.zeros(tree.entries), np.zeros(tree.entries + 1)

    def _sweep(self, problem: Problem, plan: Array, mode: int, tremble: float = 0.0) -> float:
        tree, chances, worth = problem
        return sum(
            sweep(tree, chances, stakes, plan, self._regrets, self._scratch, seat, mode, tremble)
            for seat, stakes in enumerate(worth)
        )

    def run(self, problem: Problem, iterations: int, should_stop: Callable[[], bool]) -> None:
        for _ in range(iterations):
            if should_stop():
                return
            tremble = _TREMBLE * (self.iterations < _TREMBLING_ITERATIONS)
            self._sweep(problem, self.plan, self._mode, tremble)
            self.iterations += 1

    def gain(self, problem: Problem, plan: Array) -> float:
        best = self._sweep(problem, plan, BEST)
        gain = best - self._sweep(problem, plan, VALUE)
        return gain if gain > _NOISE * best else 0.0

    def draft(self, problem: Problem) -> Draft:
        """The current plan; in whole numbers if it rounds to an equilibrium.

        Mixed rows are kept mixed. They are mostly threats that cost nothing to carry out, and a
        whole range of such mixtures is in equilibrium where neither pure action is.
        """
        gain, tree = self.gain(problem, self.plan), problem.tree
        for grain, near in _GRAINS:
            if gain < near * max(1.0, problem.worth.max()):
                weights = np.rint(self.plan * grain / tree.by_row(np.maximum, self.plan))
                if (repaired := self.repair(problem, weights)) is not None:
                    return Draft(repaired, 0.0)
        return Draft(self.plan.copy(), gain)

    def repair(self, problem: Problem, weights: Array) -> Array | None:
        """These whole numbers, if a few best responses at most make them an equilibrium."""
        totals = problem.tree.row_totals(weights)
        plan = weights / totals
        for _ in range(_MOST_REPAIRS + 1):
            if not self.gain(problem, plan):
                return np.array(np.rint(plan * totals), np.uint16)
            self._sweep(problem, plan, SWITCH)
        return None
