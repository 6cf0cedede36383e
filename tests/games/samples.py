"""Seeded samples of the three large games' parameters, as game strings."""

from random import Random


def _written(name, **parameters):
    return f"{name}({','.join(f'{key}={value}' for key, value in parameters.items())})"


def penny_breadful(seed):
    rng = Random(seed)
    players, full, poison = rng.randint(3, 6), rng.randint(1, 3), rng.randint(1, 6)
    switches = ("dwindling", "blind_swap", "group_win", "crossover", "talk")
    oddities = {name: rng.random() < 0.6 for name in switches}
    return _written(
        "penny_breadful",
        players=players,
        safe=max(0, players * full - poison + rng.choice([0, 1, 6])),
        poison=poison,
        full=full,
        group_prize=rng.choice(["1", "1/3", "2"]),
        spectators=rng.randint(0, 3) * oddities["crossover"],
        max_rounds=rng.choice([2, 4, 10]),
        **oddities,
    )


def reapers_bridge(seed):
    rng = Random(seed)
    players = rng.randint(3, 6)
    return _written(
        "reapers_bridge",
        players=players,
        rapture=rng.choice(["0", "1/2", "1"]),
        souls=rng.randint(3, 8),
        jokers=rng.randint(0, 3),
        max_rank=rng.randint(3, 7),
        copies=rng.randint(2, 3),
        target=rng.choice([4, 7, 12, 13, 21]),
        hand=rng.randint(0, 2),
        **({"teams": "".join(rng.choices("GE", k=players))} if rng.random() < 0.4 else {}),
    )


def bread_and_chocolate(seed):
    rng = Random(seed)
    ranks, copies = rng.choice([3, 4, 5, 7, 12]), rng.randint(1, 2)
    return _written(
        "bread_and_chocolate",
        ranks=ranks,
        copies=copies,
        hand=rng.randint(1, min(6, ranks * copies - 2)),
        max_turns=rng.choice([5, 30, 1000]),
    )
