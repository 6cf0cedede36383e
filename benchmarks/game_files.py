"""How reading, solving and writing grow with a file: python -m benchmarks.game_files

Each file is measured in a new process. Times are CPU time, and memory is Python's own peak
while loading.
"""

import multiprocessing
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from math import isqrt
from pathlib import Path
from random import Random

import breadful as bf

SIZES = (10_000, 100_000)
EFG = 'EFG 2 R "" { "A" "B" }'


def wide_tree(nodes: int) -> Iterator[str]:
    """A deal that both see, then a game of two moves: seven nodes a deal."""
    deals, rng = nodes // 7, Random(0)
    yield EFG
    yield 'c "" 1 "" { ' + " ".join(f'"{deal}" 1/{deals}' for deal in range(deals)) + " } 0"
    for deal in range(1, deals + 1):
        yield f'p "" 1 {deal} "" {{ "up" "down" }} 0'
        for row in range(2):
            yield f'p "" 2 {deal} "" {{ "left" "right" }} 0'
            for column in range(2):
                win = rng.randint(-9, 9)
                yield f't "" {4 * deal + 2 * row + column} "" {{ {win}, {-win} }}'


def deep_tree(nodes: int) -> Iterator[str]:
    """The players take turns to stop or go on."""
    yield EFG
    for step in range(nodes // 2):
        yield f'p "" {step % 2 + 1} {step // 2 + 1} "" {{ "stop" "go" }} 0'
        yield 't "" 2 "" { 1, -1 }' if step % 2 else 't "" 1 "" { -1, 1 }'
    yield 't "" 0'


def table(cells: int) -> Iterator[str]:
    side, rng = isqrt(cells), Random(0)
    yield f'NFG 1 R "" {{ "A" "B" }} {{ {side} {side} }}'
    for _ in range(side * side):
        win = rng.randint(-99, 99)
        yield f"{win} {-win}"


def sheet(cells: int) -> Iterator[str]:
    side, rng = isqrt(cells), Random(0)
    yield "".join(f",c{column}" for column in range(side))
    for row in range(side):
        yield f"r{row}," + ",".join(str(rng.randint(-99, 99)) for _ in range(side))


FILES = {"wide.efg": wide_tree, "deep.efg": deep_tree, "table.nfg": table, "table.csv": sheet}


def seconds(work: Callable[[], object], repeats: int = 1) -> str:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return f"{min(times):.2f} s"


def measure(path: Path) -> list[str]:
    bf.solve(bf.matrix_game([[1, 0], [0, 1]]))  # so that no import is timed
    loading = seconds(lambda: bf.load(path), repeats=3)
    tracemalloc.start()
    game = bf.load(path)
    memory = f"{tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB"
    tracemalloc.stop()
    saving = seconds(lambda: bf.save(game, path.with_stem("copy")), repeats=3)
    walking = seconds(lambda: bf.Strategy.uniform(game))
    # A dense random table is a hard linear program, which says nothing about its file.
    solving = seconds(lambda: bf.solve(game)) if path.suffix == ".efg" else ""
    return [loading, memory, saving, walking, solving]


def gambit_loading(path: Path) -> list[str]:
    import pygambit

    read = pygambit.read_efg if path.suffix == ".efg" else pygambit.read_nfg
    return [seconds(lambda: read(str(path)))]


def in_a_new_process(work: Callable[[Path], list[str]], path: Path, limit: int) -> list[str]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(work, (path,)).get(limit)
        except multiprocessing.TimeoutError:
            return [f"no answer in {limit} s"]


def main() -> None:
    print("| file | nodes or cells | load | memory | save | walk | solve | pygambit's load |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in FILES.items():
            for size in SIZES:
                path = Path(folder, name)
                path.write_text("\n".join(lines(size)))
                ours, theirs = in_a_new_process(measure, path, 90), [""]
                if find_spec("pygambit") and path.suffix != ".csv":
                    theirs = in_a_new_process(gambit_loading, path, 15)
                print("|", " | ".join([name, f"{size:,}", *ours, *theirs]), "|", flush=True)


if __name__ == "__main__":
    main()
