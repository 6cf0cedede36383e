"""Strategies as students write them: perhaps rounded, and silent where they never get to."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from breadful.classroom.data import Data, Names, in_one_line
from breadful.classroom.probabilities import read_distribution
from breadful.errors import BreadfulError, one_line, quoted
from breadful.loading import Game
from breadful.per_game import PerGame
from breadful.tree import Profile, Tree, tree_of

Rows: TypeAlias = Mapping[str, list[Fraction]]  # information state -> probabilities, by action

_state_names: PerGame[Names] = PerGame()


def state_names(game: Game) -> Names:
    return _state_names.get(game, lambda: Names(tree_of(game).by_name, "information state"))


def read_rows(game: Game, data: Data) -> Rows:
    if not isinstance(data, Mapping):
        raise BreadfulError(
            "A strategy is written {information state: {action: probability}}, not "
            f"{one_line(in_one_line(data), 60)}."
        )
    find = state_names(game).find
    states, rows = tree_of(game).by_name, {}
    for text, entry in data.items():
        if (name := find(text)) in rows:
            raise BreadfulError(f"{quoted(name)} is given twice. Keep one of the two.")
        rows[name] = read_distribution(entry, states[name].labels, "action", name)
    return rows


def completed(tree: Tree, rows: Rows, seats: Iterable[int]) -> Profile:
    """These seats play as given. Other seats, and states that cannot matter, play uniformly."""
    profile = tree.uniform()
    for seat in seats:
        reached = {0}
        for state in tree.states[seat]:
            if state.name in rows:
                profile[seat][state.span] = rows[state.name]
            elif state.parent in reached and len(state.actions) > 1:
                raise BreadfulError(f"The probabilities for {quoted(state.name)} are missing.")
            if state.parent in reached or tree.forgetful:
                reached.update(k for k in range(state.first, state.span.stop) if profile[seat][k])
    return profile
