"""breadful template"""

import argparse
from typing import Any

import breadful as bf
from breadful.cli.arguments import add_game, game_from


def add_to(commands: Any) -> None:
    parser = commands.add_parser("template", help="write a strategy sheet for students to fill in")
    add_game(parser)
    parser.add_argument("sheet", help="the .csv or .xlsx file to write")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    print(bf.classroom.template(game_from(options), options.sheet))
