"""breadful convert"""

import argparse
from typing import Any

import breadful as bf
from breadful.loading import load, read_assignments


def add_to(commands: Any) -> None:
    parser = commands.add_parser("convert", help="write a game as a Gambit file or a spreadsheet")
    parser.add_argument("game", help="a game's name, an OpenSpiel game string or a file")
    parser.add_argument(
        "parameters",
        nargs="+",
        metavar="[NAME=VALUE ...] OUTPUT",
        help="the game's parameters, and the file to write: .efg, .nfg, .csv, .tsv or .xlsx",
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    words: list[str] = options.parameters
    outputs = [word for word in words if "=" not in word] or words[-1:]
    if len(outputs) > 1:
        raise bf.BreadfulError("Give one file to write, and each parameter as name=value.")
    words.remove(outputs[0])
    bf.save(load(options.game, **read_assignments(words)), outputs[0])
