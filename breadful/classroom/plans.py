"""Strategies as students write them: perhaps rounded, and silent where they never get to."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from breadful.classroom.data import Data, Names, in_one_line
from breadful.classroom.probabilities import read_distribution
from breadful.errors import BreadfulError, one_line, quoted
from breadful.tree import Profile, Tree

Rows: TypeAlias = Mapping[str, list[Fraction]]  # information state -> probabilities, by action


class Choices:
    """The actions at each information state, or at each kind of situation."""

    def __init__(self, labels: Mapping[str, tuple[str, ...]], noun: str) -> None:
        self.labels, self.noun, self.states = labels, noun, Names(labels, noun)
        self._actions = {row: Names(row, "action") for row in {*labels.values()}}

    @staticmethod
    def of(tree: Tree) -> "Choices":
        return Choices({n: state.labels for n, state in tree.by_name.items()}, "information state")

    def actions(self, state: str) -> Names:
        return self._actions[self.labels[state]]

    def read(self, data: Data) -> Rows:
        if not isinstance(data, Mapping):
            raise BreadfulError(
                f"A strategy is written {{{self.noun}: {{action: probability}}}}, not "
                f"{one_line(in_one_line(data), 60)}."
            )
        rows = {}
        for text, entry in data.items():
            if (name := self.states.find(text)) in rows:
                raise BreadfulError(f"{quoted(name)} is given twice. Keep one of the two.")
            rows[name] = read_distribution(entry, self.actions(name), name)
        return rows

    def labelled(self, rows: Rows) -> dict[str, dict[str, Fraction]]:
        return {name: dict(zip(self.labels[name], row, strict=True)) for name, row in rows.items()}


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
