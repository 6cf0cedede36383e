"""Short tables that read the same in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from breadful.errors import one_line
from breadful.loading import Game, seat_names
from breadful.rational import Number, shown

if TYPE_CHECKING:
    from breadful.strategy import Row, Strategy

_MOST_ROWS = 24
_MOST_ACTIONS = 12
_DECIMALS = 4
# Keeps MathJax from typesetting a label such as "$1 or $2".
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'


def as_html_text(text: str) -> str:
    """Escaped for HTML. JupyterLab typesets between dollar signs unless an element parts them."""
    return escape(text).replace("$", "<span>$</span>")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def html(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            start = f'<{tag} style="text-align:left">'
            return f"<tr>{''.join(f'{start}{as_html_text(cell)}</{tag}>' for cell in cells)}</tr>"

        body = "".join(line(row, "td") for row in self.rows)
        head = line(self.header, "th")
        start = f'<table {_PLAIN} style="margin-left:0">'
        return f"{start}<thead>{head}</thead><tbody>{body}</tbody></table>"


class Page(ABC):
    """A result that prints as paragraphs and tables."""

    Parts: TypeAlias = Sequence[str | Table]

    @abstractmethod
    def _parts(self) -> Parts: ...

    def __repr__(self) -> str:
        return "\n\n".join(
            fill(part, 100, break_on_hyphens=False) if isinstance(part, str) else part.text()
            for part in self._parts()
        )

    def _repr_html_(self) -> str:
        return "".join(
            f"<p {_PLAIN}>{as_html_text(part)}</p>" if isinstance(part, str) else part.html()
            for part in self._parts()
        )


def values_table(
    game: Game, values: Sequence[Number], gains: Sequence[Number] | None, heading: str = "value"
) -> Table:
    columns = [[one_line(name, 40) for name in seat_names(game)], [*map(shown, values)]]
    if gains is not None:
        columns.append([*map(shown, gains)])
    header = ["seat", heading, "gain from deviating"][: len(columns)]
    return Table(header, list(zip(*columns, strict=True)))


def strategy_table(strategy: "Strategy") -> Table:
    """Each seat's states; or, of a long strategy, the first few and a count of the rest."""
    if (summary := strategy._summary()) is not None:
        return summary
    by_seat: dict[int, list[tuple[str, Row]]] = {}
    for name, row in strategy._rows.items():
        by_seat.setdefault(row.seat, []).append((name, row))
    is_long = len(strategy._rows) > _MOST_ROWS
    names, lines = seat_names(strategy.game), []
    for seat, rows in sorted(by_seat.items()):
        who = one_line(names[seat], 40)
        if is_long and len(rows) > 1 and all(len(set(row.probabilities)) == 1 for _, row in rows):
            lines.append((f"{who}: all {len(rows):,} states", "every legal action equally often"))
            continue
        listed = rows[: max(2, _MOST_ROWS // len(by_seat) - 1)] if is_long else rows
        lines += [(_state(who, name), _play(row)) for name, row in listed]
        if len(rows) > len(listed):
            lines.append((f"{who}: {len(rows) - len(listed):,} more states", "..."))
    return Table(["information state", "play"], lines)


def _state(who: str, name: str) -> str:
    flat = " ".join(name.split())
    for prefix in (f"[{who}]", f"{who}:"):
        flat = flat.removeprefix(prefix).strip()
    return f"{who}: {without_middle(flat) or 'start'}"


def without_middle(text: str, width: int = 90) -> str:
    """A state cut to fit. Its start tends to hold what is private, its end what just happened."""
    if len(text) > width:
        text = f"{text[: width // 3]}...{text[width // 3 + 3 - width :]}"
    return one_line(text, width)


def _play(row: "Row") -> str:
    rounded = (round(p, _DECIMALS) if isinstance(p, float) else p for p in row.probabilities)
    pairs = zip(row.labels, rounded, strict=True)
    played = [f"{one_line(label, 40)} {shown(p)}" for label, p in pairs if p]
    rest = len(played) - _MOST_ACTIONS
    return ", ".join(played[:_MOST_ACTIONS]) + (f" and {rest:,} more" if rest > 0 else "")
