"""`solve`: check the request, pick a method, and run it."""

from dataclasses import replace

from breadful.errors import BreadfulError, one_line, suggestion
from breadful.loading import Game, GameLike, load
from breadful.solution import Solution
from breadful.solvers.budget import Budget, whole_number
from breadful.solvers.cfr.starts import random_profile
from breadful.solvers.cfr.variants import VARIANTS
from breadful.solvers.exact import can_solve_exactly, solve_exactly
from breadful.solvers.mccfr import solve_by_sampling
from breadful.solvers.rounding import round_to_equilibrium
from breadful.strategy.table import Strategy, game_and_strategy, profile_of
from breadful.tree import Tree, tree_of

METHODS = ("auto", "exact", *VARIANTS, "mccfr")


def solve(
    game: GameLike,
    method: str = "auto",
    *,
    target: float | None = None,
    iterations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    start: Strategy | Solution | None = None,
    max_nodes: int | None = None,
) -> Solution:
    """Find an equilibrium, or the nearest thing to one that the budget allows, and check it.

    CFR stops when NashConv is at most `target` (1e-6 by default), or after `iterations` or
    `seconds`. With `iterations` and no target, it runs that many. It begins from `start`, from a
    random strategy if there is a `seed`, or else from uniform play. A tree of more than
    `max_nodes` nodes (two million by default) is refused.
    """
    if method not in METHODS:
        hint = suggestion(method, METHODS, "methods")
        raise BreadfulError(f"There is no method '{one_line(method)}'. {hint}")
    if start is not None and method != "auto" and method not in VARIANTS:
        raise BreadfulError(
            f"The {method} method takes no start. Use one of {', '.join(VARIANTS)}."
        )
    budget = Budget(target, iterations, seconds)
    seed = None if seed is None else whole_number("seed", seed)
    max_nodes = None if max_nodes is None else whole_number("max_nodes", max_nodes, least=1)
    game = load(game)
    if method == "mccfr":
        return solve_by_sampling(game, budget, seed)

    tree = tree_of(game, max_nodes)
    tree.require_recall()
    strategy = None if start is None else game_and_strategy(game, start)[1]
    if method == "exact" or (method == "auto" and can_solve_exactly(tree)):
        return solve_exactly(game, tree, budget)
    if method == "auto":
        return _cfr_then_fractions(game, tree, budget, seed, strategy)
    return _cfr(game, tree, method, budget, seed, strategy)


def _cfr(
    game: Game, tree: Tree, method: str, budget: Budget, seed: int | None, start: Strategy | None
) -> Solution:
    from breadful.solvers.cfr.running import solve_by_cfr  # loads numba

    if start is not None:
        return solve_by_cfr(game, tree, method, budget, profile_of(start, tree), warm=True)
    profile = tree.uniform() if seed is None else random_profile(tree, seed)
    return solve_by_cfr(game, tree, method, budget, profile)


def _cfr_then_fractions(
    game: Game, tree: Tree, budget: Budget, seed: int | None, start: Strategy | None
) -> Solution:
    """No variant is sure to converge outside two-seat constant-sum games, so two get a turn."""
    has_limit = budget.iterations is not None or budget.seconds is not None
    attempts = []
    for method in ("dcfr",) if has_limit else ("dcfr", "pcfr+"):
        attempts.append(_cfr(game, tree, method, budget, seed, start))
        with budget.catching_interrupts():
            if exact := round_to_equilibrium(tree, attempts[-1], budget):
                return exact
        if attempts[-1].converged or budget.interrupted:
            break
    best = min(attempts, key=lambda attempt: attempt.nash_conv or 0)
    return replace(best, notes=(*best.notes, "No exact equilibrium was found by rounding it."))
