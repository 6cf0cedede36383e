"""The table that a scripted game's function is handed."""

import sys
from collections.abc import Iterable, Mapping, Set
from enum import Enum
from typing import Any, NamedTuple, Protocol, TypeVar

from breadful.games.scripted.watch import Line

Option = TypeVar("Option")

_MOST_OPTIONS = 100_000


class Question(NamedTuple):
    """One call of the table, as the function made it."""

    verb: str
    seat: Any
    options: Any  # a list, if what was given could be made one
    weights: list[Any] | None
    seen_by: Any


class Dealer(Protocol):
    def answer(self, question: Question, line: Line) -> Any: ...


class Table:
    """A seat is given by its number, or by its name if the players have names.

    `seen_by` and `to` take a seat or a list of seats. Left out, they mean everyone.
    """

    __slots__ = ("_dealer",)

    def __init__(self, dealer: Dealer) -> None:
        self._dealer = dealer

    def choose(self, seat: int | str, options: Iterable[Option], seen_by: Any = None) -> Option:
        """The option that this seat picks. The seat itself always knows what it picked."""
        picked: Option = self._ask("choose", seat, _listed(options), None, seen_by)
        return picked

    def chance(self, options: Iterable[Option], seen_by: Any = None) -> Option:
        """A draw from a list of equally likely options, or from {option: weight}."""
        drawn: Option
        if isinstance(options, Mapping):
            drawn = self._ask("chance", None, list(options), list(options.values()), seen_by)
        else:
            drawn = self._ask("chance", None, _listed(options), None, seen_by)
        return drawn

    def show(self, news: object, to: Any = None) -> None:
        """Tell seats something, such as a card that was hidden until now."""
        self._ask("show", None, [news], None, to)

    def _ask(self, verb: str, seat: Any, options: Any, weights: Any, seen_by: Any) -> Any:
        caller = sys._getframe(2)
        if seen_by is not None:
            seen_by = _listed(seen_by)
        question = Question(verb, seat, options, weights, seen_by)
        return self._dealer.answer(question, Line(caller.f_code.co_filename, caller.f_lineno))


def _listed(given: Any) -> Any:
    if type(given) in (list, tuple):
        return list(given)
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    found = []
    for option in given:
        found.append(option)
        if len(found) > _MOST_OPTIONS:
            raise ValueError(f"there are more options than the limit of {_MOST_OPTIONS:,}")
    # A set's own order changes from one run of Python to the next.
    return sorted(found, key=label_of) if isinstance(given, set | frozenset) else found


def label_of(option: object) -> str:
    if isinstance(option, Enum) and type(option).__str__ is Enum.__str__:
        return option.name
    if type(option) in (tuple, list):
        return f"({', '.join(map(label_of, option))})"  # type: ignore[call-overload]
    if isinstance(option, Set):
        return f"{{{', '.join(sorted(map(label_of, option)))}}}"
    return str(getattr(option, "__name__", option) if callable(option) else option)
