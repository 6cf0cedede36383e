"""From a game to a certified Solution, by way of the cache."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import breadful
from breadful import games
from breadful.cache import Entry
from breadful.errors import BreadfulError
from breadful.games.meet_your_baker import MeetYourBaker
from breadful.games.penny_breadful import PennyBreadful
from breadful.loading import Game, game_name
from breadful.solution import Solution
from breadful.solvers.budget import Budget
from breadful.solvers.rounds.baker import BakerChart
from breadful.solvers.rounds.graph import Play
from breadful.solvers.rounds.penny import PennyChart
from breadful.solvers.rounds.stored import restore_play
from breadful.solvers.rounds.strategy import RoundsStrategy
from breadful.solvers.rounds.successors import coin_flip_equilibrium

WORTH_KEEPING_SECONDS = 3.0

_BABBLE = (
    "Talk carries no information in this equilibrium: every seat says safe or poison at random, "
    "and nobody listens."
)


def solve(game: Game, budget: Budget, seed: int | None) -> Solution:
    rules = getattr(game, "rules", None)
    if isinstance(rules, MeetYourBaker):
        return _solve_baker(game, budget, seed)
    if isinstance(rules, PennyBreadful):
        return _solve_penny(game, budget, seed)
    raise BreadfulError(
        f"The rounds method solves meet_your_baker and penny_breadful, not {game_name(game)}. "
        'Use method="auto".'
    )


def certified(
    game: Game, play: Play, budget: Budget, picked: Sequence[str], iterations: int = 0
) -> Solution:
    """Measure a play by best response over the whole game, wherever it came from."""
    strategy = RoundsStrategy(game, play)
    evaluation = strategy._evaluation()
    assert evaluation.gains is not None
    converged = sum(evaluation.gains) <= budget.tolerance
    notes = [
        "Solved without the cap on rounds: the values and NashConv are those of the whole game, "
        "however long it runs.",
        *picked,
    ]
    if play.chart.cap:
        notes[0] = f"Solved round by round, with the cap of max_rounds={play.chart.cap}."
    if game.rules.talk and not play.listens:
        notes.append(_BABBLE if converged else _BABBLE.replace("equilibrium", "strategy"))
    if not converged:
        notes.append(
            f"{budget.why_stopped()} before NashConv reached {budget.tolerance:g}. Allow more, or "
            "try another seed."
        )
    values, gains = evaluation.values, evaluation.gains
    return Solution(strategy, values, gains, play.exact, converged, "rounds", iterations, (*notes,))


def _solve_baker(game: Game, budget: Budget, seed: int | None) -> Solution:
    play = coin_flip_equilibrium(BakerChart(game.rules), seed)
    picked = (
        "Of the game's equilibria, this is one in which every slice is a coin flip and every "
        "Baker ranks its successors alike. Where several rankings are stable, a seed picks one."
    )
    return certified(game, play, budget, [picked])


def _solve_penny(game: Game, budget: Budget, seed: int | None) -> Solution:
    chart = PennyChart(game.rules)
    chart.require_solvable()
    start = "uniform play" if seed is None else f"random play with seed {seed}"
    picked = [
        f"The game has many equilibria. This is the first that the search reached from {start}, "
        "restarting where it stalled. Play depends only on who lives, who starts, what the centre "
        "holds and the round so far. Another seed may give other values."
    ]
    options = {"target": budget.target, "iterations": budget.iterations, "seed": seed}
    entry = Entry({"method": "rounds", "game": str(game), **options}, _code_version())
    if kept := _from_cache(entry, game, budget, picked):
        return kept

    from breadful.solvers.rounds.search import Search  # loads numba

    search = Search(chart, budget, seed)
    with budget.catching_interrupts():
        play = search.run()
        was_cut_short = budget.is_out_of_time()
        solution = certified(game, play, budget, picked, search.iterations)
    if budget.elapsed > WORTH_KEEPING_SECONDS and not was_cut_short:
        body = {"iterations": solution.iterations, "converged": solution.converged}
        entry.write(body | {"play": play.stored()})
    return solution


def _from_cache(entry: Entry, game: Game, budget: Budget, picked: list[str]) -> Solution | None:
    """Only the strategy is taken on trust. Its certificate is computed again."""
    body = entry.read()
    if body is None or type(iterations := body.get("iterations")) is not int:
        return None
    try:
        solution = certified(game, restore_play(game, body.get("play")), budget, picked, iterations)
    except BreadfulError:
        return None
    return solution if solution.converged == body.get("converged") else None


@cache
def _code_version() -> str:
    """Changes whenever the rules or this solver do."""
    digest = hashlib.sha256()
    for folder in (Path(games.__file__).parent, Path(__file__).parent):
        for path in sorted(folder.rglob("*.py")):
            digest.update(path.read_bytes())
    return f"{breadful.__version__}+{digest.hexdigest()[:16]}"
