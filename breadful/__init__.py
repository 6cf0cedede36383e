"""Teach and analyse games with hidden information. Only the names in `__all__` are public."""

from importlib import import_module
from typing import Any

from breadful.errors import BreadfulError
from breadful.evaluation import action_values, best_response, evaluate
from breadful.loading import load
from breadful.solution import Solution
from breadful.strategy import Strategy

__version__ = "0.1.0"

# Imported on first use, so that `import breadful` does not wait for their libraries.
_LAZY = {
    "beliefs": "breadful.solvers.beliefs",
    "bot": "breadful.bots",
    "design": "breadful.widgets.design",
    "equilibria": "breadful.solvers.equilibria",
    "explore": "breadful.widgets.explore",
    "game": "breadful.games.scripted",
    "matrix_game": "breadful.formats",
    "play": "breadful.widgets.play",
    "race": "breadful.widgets.race",
    "save": "breadful.formats",
    "simulate": "breadful.playtest",
    "solve": "breadful.solvers.solving",
    "solve_symbolic": "breadful.solvers.symbolic",
}
_MODULES = ("analysis", "classroom", "rounds")

__all__ = [
    "BreadfulError",
    "Solution",
    "Strategy",
    "action_values",
    "best_response",
    "evaluate",
    "load",
    *_LAZY,
    *_MODULES,
]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _LAZY:
        raise AttributeError(f"module 'breadful' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
