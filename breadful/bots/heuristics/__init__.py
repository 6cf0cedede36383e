"""Rules of thumb for the three large games. Each scores every legal move and gives a reason."""

from collections.abc import Mapping
from functools import partial

from breadful.bots.base import Adviser
from breadful.bots.characters import Character
from breadful.bots.heuristics.bread_and_chocolate import bread_and_chocolate
from breadful.bots.heuristics.penny_breadful import penny_breadful
from breadful.bots.heuristics.reapers_bridge import reapers_bridge
from breadful.games import BreadAndChocolate, PennyBreadful, ReapersBridge

HEURISTICS: Mapping[type, Adviser] = {
    PennyBreadful: partial(penny_breadful, Character()),
    ReapersBridge: reapers_bridge,
    BreadAndChocolate: bread_and_chocolate,
}
