"""The two kinds of slice, and the moves that the three bread games have in common."""

from dataclasses import dataclass
from enum import StrEnum

MAX_ROUNDS = 1_000_000


class Slice(StrEnum):
    SAFE = "safe"
    POISON = "poison"


def slice_features(kind: Slice | None) -> list[float]:
    return [float(kind is Slice.SAFE), float(kind is Slice.POISON)]


@dataclass(frozen=True, slots=True)
class Say:
    kind: Slice

    def __str__(self) -> str:
        return f"say {self.kind}"
