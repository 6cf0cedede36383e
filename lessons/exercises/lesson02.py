"""The exercises of lesson 2."""

from fractions import Fraction
from typing import Any

import breadful as bf

assignment = bf.classroom.Assignment("lesson02", "Tells")

assignment.beliefs(
    "read_a_face",
    "An offerer pushes the poison with probability {poison}, and when she does she flinches with "
    "probability {tell}. She has not flinched. What should the chooser believe?",
    "princess_bread(tell={tell})",
    strategy=lambda poison: {
        "offerer: start": {"push poison": poison, "push safe": 1 - poison},
        "chooser: saw no flinch": {"keep": 1},
        "chooser: saw a flinch": {"swap": 1},
    },
    state="chooser: saw no flinch",
    vary={"poison": ["2/3", "2/5", "5/6", "7/10"], "tell": ["1/4", "2/5", "3/4"]},
)

assignment.number(
    "price_a_habit",
    "The tell is {tell}. A chooser swaps when he sees a flinch, and otherwise keeps with "
    "probability {keep}. What is his exploitability?",
    lambda tell, keep: max(1 - keep, (1 - tell) * keep) - (1 - tell) / (2 - tell),
    vary={"tell": ["1/2", "1/4", "1/5"], "keep": ["9/10", "4/5", "2/5", "3/10"]},
    hint="Find what her best response wins, and compare that with her value in equilibrium.",
)

assignment.formula(
    "any_tell",
    "What is the offerer's value when the tell is t?",
    "(1 - t) / (2 - t)",
    symbols={"t": (0, 1)},
    points=2,
    hint="First find how often she must push the poison for his belief, if she is calm, to be 1/2.",
)


def _nervous(guilty: Fraction, innocent: Fraction) -> Any:
    def nervous_bread(table: Any) -> tuple[int, int]:
        is_safe = table.choose("offerer", ["push safe", "push poison"], seen_by=[]) == "push safe"
        flinch = innocent if is_safe else guilty
        table.chance({"a flinch": flinch, "no flinch": 1 - flinch})
        keeps = table.choose("chooser", ["keep", "swap"]) == "keep"
        return (0, 1) if keeps == is_safe else (1, 0)

    return bf.game(players=["offerer", "chooser"])(nervous_bread)


assignment.equilibrium(
    "nervous",
    "An offerer flinches with probability {guilty} when she pushes the poison, and with "
    "probability {innocent} when she pushes the safe slice. Give her equilibrium strategy.",
    _nervous,
    seat=0,
    points=2,
    vary={"guilty": ["1/2", "3/5", "9/10", "19/20"], "innocent": ["1/5", "1/4", "1/3"]},
    hint="Her guarantee has two corners, one for each face. Which is higher?",
)
