"""Listing every equilibrium, beside pygambit and Nashpy: python -m benchmarks.equilibria

All three get the same seeded tables, in one process, after a first call that loads their
libraries. Our time includes making the game and checking each equilibrium by best response;
pygambit's leaves out reading the file. A peer's list is compared with ours, entry by entry.
Needs a Unix, to stop Nashpy.
"""

import argparse
import math
import signal
import tempfile
import time
import warnings
from collections.abc import Callable
from fractions import Fraction
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from scipy.spatial import QhullError

import breadful as bf

PATIENCE = 15  # seconds, for Nashpy on one table

Answer = tuple[float, list[tuple[Any, ...]]]  # seconds, and each equilibrium's probabilities


def ours(A: Any, B: Any) -> Answer:
    started = time.perf_counter()
    found = bf.equilibria(bf.matrix_game(A, B))
    assert found.complete and all(solution.nash_conv == 0 for solution in found)
    seconds = time.perf_counter() - started
    return seconds, [tuple(p for row in s.strategy.values() for p in row.values()) for s in found]


def gambits(A: Any, B: Any) -> Answer:
    import pygambit

    with tempfile.TemporaryDirectory() as folder:
        bf.save(bf.matrix_game(A, B), path := Path(folder, "table.nfg"))
        game = pygambit.read_nfg(str(path))
    started = time.perf_counter()
    found = pygambit.nash.enummixed_solve(game, rational=True).equilibria
    seconds = time.perf_counter() - started
    # Where payoffs tie it lists some equilibria more than once, which is not held against it.
    return seconds, [*{tuple(Fraction(p) for side in e for _, p in side) for e in found}]


def nashpys(A: Any, B: Any) -> Answer:
    """Vertex enumeration, in floats: the quicker of its two ways of listing equilibria."""
    import nashpy

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    started = time.perf_counter()
    try:
        with warnings.catch_warnings(action="ignore"):
            found = [(*x, *y) for x, y in nashpy.Game(A, B).vertex_enumeration()]
    except TimeoutError:
        return math.inf, []
    except QhullError:  # some ties defeat it
        found = []
    finally:
        signal.alarm(0)
    return time.perf_counter() - started, found


def is_same_list(exact: list[tuple[Any, ...]], other: list[tuple[Any, ...]]) -> bool:
    if len(exact) != len(other):
        return False
    if isinstance(other[0][0], Fraction):
        return sorted(exact) == sorted(other)
    gaps = np.abs(np.array(exact, float)[:, None] - np.array(other)).max(axis=2)
    return bool((gaps.min(axis=1) < 1e-7).all())


def compare(
    sizes: list[int], top: int, tables: int, peers: dict[str, Callable[[Any, Any], Answer]]
) -> None:
    print(f"\nWhole payoffs from 0 to {top:,}; the median of {tables} tables.\n")
    header = ["table", "equilibria", "Breadful, s"]
    for name in peers:
        header += [f"{name}, s", "times ours", "same list"]
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for size in sizes:
        pairs = np.random.default_rng([size, top]).integers(top + 1, size=(tables, 2, size, size))
        runs = [[solver(*pair) for solver in (ours, *peers.values())] for pair in pairs]
        own, *others = zip(*runs, strict=True)
        seconds = median(run[0] for run in own)
        row = [f"{size}x{size}", f"{median(len(run[1]) for run in own):g}", f"{seconds:.3f}"]
        for answers in others:
            theirs = median(run[0] for run in answers)
            same = sum(is_same_list(a[1], b[1]) for a, b in zip(own, answers, strict=True))
            finished = sum(run[0] < math.inf for run in answers)
            if theirs < math.inf:
                row += [f"{theirs:.3f}", f"{theirs / seconds:.1f}", f"{same} of {finished}"]
            else:
                row += [f"over {PATIENCE}", "", ""]
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[6, 7, 8, 9, 10])
    parser.add_argument("--tables", type=int, default=3, help="of each size")
    options = parser.parse_args()
    peers = {}
    for package, solver in ("pygambit", gambits), ("nashpy", nashpys):
        if find_spec(package):
            peers[f"{package} {version(package)}"] = solver
        else:
            print(f"{package} is not installed, so it is left out.")
    for solver in ours, *peers.values():
        solver(np.eye(3, dtype=int), np.eye(3, dtype=int))
    compare(options.sizes, 1000, options.tables, peers)
    compare(options.sizes, 3, options.tables, peers)  # ties everywhere


if __name__ == "__main__":
    main()
