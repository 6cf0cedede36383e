"""Reading numbers exactly, and showing them."""

import math
import numbers
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from breadful.errors import BreadfulError, one_line

Number: TypeAlias = Fraction | float

MAX_DIGITS = 4000  # just under the length at which Python refuses to convert an integer
_NUMBER = re.compile(r"[+-]?(?:\d+\s*/\s*\d+|(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?)", re.ASCII)


def to_fraction(value: object) -> Fraction:
    """The number that a user meant by 2, 0.25, "1/3", "2e-3" or Fraction(1, 3)."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str | Decimal):
        return parse_fraction(str(value))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
        return from_float(float(value))
    raise BreadfulError(f"{one_line(repr(value), 40)} is not a number")


def parse_fraction(text: str) -> Fraction:
    """A whole number, fraction or decimal, exactly as it is written."""
    plain = text.strip().replace("\N{MINUS SIGN}", "-")
    too_long = f"'{one_line(text, 40)}' has more than {MAX_DIGITS:,} digits"
    if any(len(part) > MAX_DIGITS for part in plain.split("/", 1)):
        raise BreadfulError(too_long)
    match = _NUMBER.fullmatch(plain)
    if not match:
        raise BreadfulError(f"'{one_line(text, 40)}' is not a number")
    if match[1] and abs(int(match[1])) + len(plain) > MAX_DIGITS:
        raise BreadfulError(too_long)
    try:
        return Fraction("".join(plain.split()))
    except ZeroDivisionError:
        raise BreadfulError(f"'{one_line(text, 40)}' divides by zero") from None


def from_float(value: float) -> Fraction:
    """The simple fraction that this float stands for, such as 1/3, or else its printed decimal."""
    printed = Fraction(repr(value))
    if float(f"{value:.14g}") == value:
        return printed
    simple = Fraction(value).limit_denominator(10**6)
    close = abs(float(simple) - value) <= 2 * math.ulp(value)
    # Past this size some such fraction is always close, so closeness proves nothing.
    return simple if close and abs(simple.numerator) * simple.denominator < 10**13 else printed


def chances_from_floats(floats: Sequence[float]) -> tuple[Fraction, ...]:
    """The simplest fractions behind probabilities that add up to 1 but for rounding."""
    simple = [Fraction(p).limit_denominator(10**6) for p in floats]
    if sum(simple) == 1 and all(
        abs(s - p) <= 1e-12 * p for s, p in zip(simple, floats, strict=True)
    ):
        return tuple(simple)
    printed = [from_float(p) for p in floats]
    total = sum(printed)
    return tuple(p / total for p in printed)


def to_float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def written(value: Number) -> str:
    """The number in full, however many digits it has."""
    if not isinstance(value, Fraction):
        return repr(float(value))
    top, bottom = (f"{Decimal(part):f}" for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def shown(value: Number) -> str:
    """The number for a table: a fraction while that is readable, else a rounded decimal."""
    if not isinstance(value, Fraction):
        return f"{value + 0.0:.6g}"
    if len(full := written(value)) <= 24:
        return full
    return f"about {Decimal(value.numerator) / Decimal(value.denominator):.12g}"
