"""Every legal move, chance and payoff of the large games, against a second encoding."""

from random import Random

import pytest

import breadful as bf
from tests.games import referees


def penny_breadful(rng):
    players, full, poison = rng.randint(3, 6), rng.randint(1, 3), rng.choice([0, 1, 1, 2, 6])
    switches = ("dwindling", "blind_swap", "group_win", "crossover")
    oddities = {name: rng.random() < 0.7 for name in switches}
    return oddities | {
        "players": players,
        "full": full,
        "poison": poison,
        "safe": max(0, players * full - poison + rng.choice([0, 0, 1, 3, 12])),
        "spectators": rng.choice([0, 1, 2, 3, 3]) * oddities["crossover"],
        "group_prize": rng.choice([0, "1/3", 2]),
        "talk": rng.random() < 0.2,
        "max_rounds": rng.choice([1, 2, 4, 8]),
    }


def reapers_bridge(rng):
    players, max_rank, copies = rng.randint(3, 6), rng.randint(1, 10), rng.randint(1, 3)
    souls, jokers = rng.randint(4, 8), rng.randint(0, 3)
    return {
        "players": players,
        "teams": "".join(rng.choices("GE", k=players * rng.randint(0, 1))),
        "rapture": rng.choice([0, "1/2", 1]),
        "souls": souls,
        "jokers": jokers,
        "max_rank": max_rank,
        "copies": copies,
        "target": rng.choice([1, 2, 5, 11, 12, 13, 21, 22]),
        "hand": min(rng.randint(0, 5), (souls + jokers + 2 * max_rank * copies) // players),
    }


def bread_and_chocolate(rng):
    ranks, copies = rng.choice([3, 3, 4, 5, 10, 11, 12, 13]), rng.randint(1, 3)
    largest = ranks * copies - 2
    return {
        "ranks": ranks,
        "copies": copies,
        "hand": rng.choice([largest, rng.randint(1, largest)]),
        "max_turns": rng.choice([1, 4, 30, 100]),
    }


@pytest.mark.parametrize(
    ("sample", "rare_events"),
    [
        (penny_breadful, ["crossed over", "took over", "won together", "nobody won", "offerer"]),
        (reapers_bridge, ["rapture", "armageddon", "piles are equal", "joker on", " and seat "]),
        (bread_and_chocolate, ["were reset", "no card to draw", "spread", "share the win"]),
    ],
)
def test_the_rules_agree_with_a_referee_over_random_parameters(sample, rare_events):
    rng, told = Random(0), set()
    for _ in range(150):
        game = bf.load(sample.__name__, **sample(rng))
        state = referees.compare(getattr(referees, sample.__name__), game, rng)
        told.update(state.moment.seen_by(0))
    assert [event for event in rare_events if not any(event in text for text in told)] == []


@pytest.mark.parametrize("name", ["penny_breadful", "reapers_bridge", "bread_and_chocolate"])
def test_the_rules_agree_with_a_referee_at_printed_size(name):
    game, rng = bf.load(name), Random(0)
    for _ in range(5):
        referees.compare(getattr(referees, name), game, rng)
