"""The exercises of lesson 9."""

from fractions import Fraction
from math import sqrt

import breadful as bf

assignment = bf.classroom.Assignment("lesson09", "Secret sides and search")


def _chance_of_evil(alone: Fraction, rapture: Fraction) -> float:
    return sqrt(alone - rapture) / (sqrt(alone - rapture) + sqrt(alone))


def _stall_rate(souls: int) -> float:
    game = bf.load("reapers_bridge", players=3, souls=souls, copies=2)
    playtest = bf.simulate(game, "random", games=2000, seed=0)
    return float(playtest.statistics["stalled with cards in the stock"].value)


assignment.number(
    "modest",
    "Three reapers choose sides. A loner gets {alone}, and one of a pair gets 2/5. If all are "
    "Good each gets {rapture}, and if all are Evil each gets 0. In equilibrium all three pick "
    "Evil with the same probability. What is it?",
    _chance_of_evil,
    probability=True,
    points=2,
    vary={"alone": ["1/5", "1/6", "1/8"], "rapture": ["1/10", "1/12", "1/20"]},
    hint="Make one seat indifferent. In which cases does its own choice change its payoff?",
)

assignment.number(
    "games",
    "Your new bot wins {rate}% of its games against the old one. By the lesson's formula, after "
    "how many games is the margin as small as your bot's lead over 50%?",
    lambda rate: Fraction(4 * rate * (100 - rate), (rate - 50) ** 2),
    tolerance=10,
    vary={"rate": [53, 52, 54, 51]},
    hint="The lead is the win rate less 1/2. Set the margin equal to that, and square both sides.",
)

assignment.number(
    "peeking",
    "You may take a sure {sure}, or else pick one of three covered plates and get 1 if it holds "
    "the only safe slice. That is on the first plate with probability {first}, and the other two "
    "are equally likely. One search imagines worlds and peeks at its later decisions; another is "
    "honest. Both have unlimited trials. How much less does the peeking one really earn?",
    lambda sure, first: sure - max(first, (1 - first) / 2),
    vary={"sure": ["3/4", "2/3", "4/5"], "first": ["1/5", "1/2", "1/4", "3/5"]},
    hint="What does each search choose first? And what can be known when a plate must be picked?",
)

assignment.number(
    "stall",
    "A designer tries a shorter Reapers Bridge, with players=3, souls={souls} and copies=2. With "
    "random bots, what share of its games stall with cards still in the stock? Your answer is "
    "compared with a playtest of 2,000 games.",
    _stall_rate,
    probability=True,
    tolerance="1/20",
    vary={"souls": [8, 7, 9]},
    hint="Look in the playtest's statistics. Is your interval narrower than the tolerance?",
)
