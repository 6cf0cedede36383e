"""Pieces that the results of an analysis are printed from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from breadful.display import Page, Table, without_middle
from breadful.errors import BreadfulError, one_line, quoted, suggestion
from breadful.loading import Game, seat_names
from breadful.rational import Number, shown
from breadful.tree import InfoState

Value = TypeVar("Value")

MOST_ROWS = 30


class Text(Page):
    def __init__(self, *parts: str | Table) -> None:
        self._given = parts

    def _parts(self) -> Page.Parts:
        return self._given


class _UnknownKeyError(BreadfulError, KeyError):
    def __str__(self) -> str:
        key, known, noun, plural = self.args  # worded late, because `in` never needs it
        return f"There is no {noun} {quoted(key)}. {suggestion(key, known, plural)}"


class Lookup(Mapping[str, Value]):
    """A read-only mapping that answers a mistyped key with the nearest one."""

    def __init__(
        self,
        entries: Mapping[str, Value],
        noun: str = "information state",
        plural: str = "information states",
    ) -> None:
        self._entries, self._nouns = entries, (noun, plural)

    def __getitem__(self, key: str) -> Value:
        if key not in self._entries:
            raise _UnknownKeyError(key, self._entries, *self._nouns)
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self._entries))


def seat_title(game: Game, seat: int) -> str:
    return one_line(seat_names(game)[seat], 40)


def situation(game: Game, state: InfoState, width: int = 90) -> str:
    """The state's text without the seat's name."""
    flat = " ".join(state.text.split()).removeprefix(f"{seat_names(game)[state.seat]}:").strip()
    return without_middle(flat, width) or "start"


def state_title(game: Game, state: InfoState) -> str:
    return f"{seat_title(game, state.seat)}: {situation(game, state)}"


def mixture(probabilities: Mapping[str, Number]) -> str:
    """Such as "keep" or "keep 1/3, swap 2/3"."""
    played = {one_line(label, 60): p for label, p in probabilities.items() if p}
    if len(played) == 1:
        return next(iter(played))
    return listed([f"{label} {shown(p)}" for label, p in played.items()], ", ", 16)


def listed(items: Sequence[str], separator: str = ", ", most: int = 12) -> str:
    rest = len(items) - most
    return separator.join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def series(items: Sequence[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    if len(items) > 12:
        return listed(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]


def cut_short(table: Table, total: int | None = None, most: int = MOST_ROWS) -> Table:
    """The first rows, and a count of the rest out of `total`."""
    rows = list(table.rows[:most])
    if (rest := (len(table.rows) if total is None else total) - len(rows)) > 0:
        rows.append([f"{rest:,} more", *[""] * (len(table.header) - 1)])
    return Table(table.header, rows)
