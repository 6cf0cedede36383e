"""The exact answer that a race is heading for, where the game has one."""

from typing import NamedTuple

from breadful.loading import Game
from breadful.rational import Number
from breadful.solvers.exact import can_solve_exactly
from breadful.solvers.solving import solve
from breadful.tree import InfoState, Tree


class Target(NamedTuple):
    """A move's probability in the exact solution, and its range over all equilibria if known."""

    probability: Number
    span: tuple[Number, Number] | None


class Answer:
    def __init__(self, game: Game, tree: Tree) -> None:
        self.solution = solve(game, "exact") if can_solve_exactly(tree) else None

    def targets(self, state: InfoState) -> list[Target] | None:
        if self.solution is None:
            return None
        return [Target(p, None) for p in self.solution.strategy[state.name].values()]
