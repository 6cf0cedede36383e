"""The list of equilibria that a user gets."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias, overload

from breadful.display import Page, Table
from breadful.loading import Game
from breadful.rational import Number, shown
from breadful.solution import Solution, certify
from breadful.solvers.equilibria.two_seats import components, nash_sets
from breadful.solvers.pages import (
    MOST_ROWS,
    counted,
    cut_short,
    listed,
    mixture,
    seat_title,
    situation,
)
from breadful.solvers.sequences import choices
from breadful.tree import Profile, Tree
from breadful.tree.values import is_exact, realisation

Groups: TypeAlias = tuple[tuple[Solution, ...], ...]

_MOST_STATES = 6  # of one seat, in one row


class Found(NamedTuple):
    profile: Profile
    values: tuple[Number, ...]
    method: str


class Equilibria(Page, Sequence[Solution]):
    """A sequence of Solutions. Each is checked by best response when it is first taken out.

    If `complete`, they are all the extreme equilibria, and every equilibrium mixes those of one
    of the `nash_sets`.
    """

    def __init__(
        self,
        game: Game,
        tree: Tree,
        found: Sequence[Found],
        *,
        corners: Sequence[tuple[int, int]] | None = None,
        outcomes: list[list[int]] | None = None,
        tolerance: float = 0.0,
        notes: Sequence[str] = (),
    ) -> None:
        self.game, self.complete, self.notes = game, corners is not None, tuple(notes)
        self._tree, self._found, self._tolerance = tree, found, tolerance
        self._corners, self._outcomes = corners or (), outcomes
        self._values = [entry.values for entry in found]
        self._solutions: dict[int, Solution] = {}

    def __len__(self) -> int:
        return len(self._found)

    @overload
    def __getitem__(self, index: int) -> Solution: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Solution, ...]: ...
    def __getitem__(self, index: int | slice) -> Solution | tuple[Solution, ...]:
        if isinstance(index, slice):
            return tuple(self[place] for place in range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"the list has {counted(len(self), 'equilibrium', 'equilibria')}")
        if (place := index % len(self)) not in self._solutions:
            profile, _, method = self._found[place]
            target = 0.0 if is_exact(profile) else self._tolerance
            self._solutions[place] = certify(self.game, self._tree, profile, method, target=target)
        return self._solutions[place]

    @cached_property
    def _components(self) -> list[list[int]]:
        return components(self._corners) if self._outcomes is None else self._outcomes

    @cached_property
    def _nash_sets(self) -> list[list[int]]:
        return nash_sets(self._corners)

    @property
    def components(self) -> Groups:
        """The connected groups. If the list is not complete, the groups with one outcome."""
        return tuple(tuple(self[place] for place in group) for group in self._components)

    @property
    def nash_sets(self) -> Groups:
        """The largest groups within which each seat may mix freely. Empty unless complete."""
        return tuple(tuple(self[place] for place in group) for group in self._nash_sets)

    def _parts(self) -> Page.Parts:
        groups, seats = self._components, range(self._tree.seats)
        names = [seat_title(self.game, seat) for seat in seats]

        def row(place: int) -> list[str]:
            profile, values, _ = self._found[place]
            plays = [self._play(seat, profile[seat]) for seat in seats]
            return [str(place), *plays, ", ".join(map(shown, values))]

        if not self.complete:
            heading = (
                f"{self._tree.name}: {counted(len(self), 'equilibrium', 'equilibria')} with "
                f"{counted(len(groups), 'outcome')}. There may be others."
            )
            rows = [[f"{len(group):,}", *row(group[0])] for group in groups[:MOST_ROWS]]
            table = Table(["found", "such as", *names, "values"], rows)
            return [heading, cut_short(table, len(groups)), *self.notes]
        heading = (
            f"{self._tree.name}: {counted(len(self), 'extreme equilibrium', 'extreme equilibria')} "
            f"in {counted(len(groups), 'component')}. The list is complete."
        )
        owner = {place: str(number) for number, group in enumerate(groups) for place in group}
        rows = [[*row(place), owner[place]] for place in range(min(len(self), MOST_ROWS))]
        parts = [heading, cut_short(Table(["", *names, "values", "component"], rows), len(self))]
        if len(groups) < len(self) <= MOST_ROWS:
            sets = [f"{{{', '.join(map(str, g))}}}" for g in self._nash_sets if len(g) > 1]
            parts.append(
                "Every other equilibrium arises when each seat mixes its strategies from within "
                f"one of these sets: {listed(sets)}."
            )
        return [*parts, *self.notes]  # type: ignore[list-item]

    def _play(self, seat: int, plan: list[Number]) -> str:
        states, weights = choices(self._tree, seat), realisation(self._tree, seat, plan)
        plays = [
            f"{situation(self.game, state)}: " * (len(states) > 1)
            + mixture(dict(zip(state.labels, plan[state.span], strict=True)))
            for state in states
            if weights[state.parent]
        ]
        return listed(plays, " | ", _MOST_STATES) or "no choice"
