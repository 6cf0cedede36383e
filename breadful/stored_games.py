"""How a saved file names its game."""

import re

from breadful.errors import BreadfulError
from breadful.loading import Game, GameLike, game_name, load, same_game

# These would make OpenSpiel open whatever path a stranger's file names.
_READS_A_FILE = re.compile(r"[(,]\s*\w*(file|path)\w*\s*=", re.IGNORECASE)


def describe_game(game: Game) -> dict[str, object]:
    """The entries of a JSON document from which `restore_game` finds this game again."""
    return {"game": str(game)}


def restore_game(document: dict[str, object], expected: GameLike = None) -> Game:
    """The game that a document names. If one is expected, the two have to be the same."""
    name = document.get("game")
    if not isinstance(name, str):
        raise BreadfulError('The "game" entry is missing. It names the game, as text.')
    wanted = None if expected is None else load(expected)
    if wanted is not None and name == str(wanted):
        return wanted
    if _READS_A_FILE.search(name):
        raise BreadfulError(
            "Its game comes from another file. Load that game and pass it as game=."
        )
    named = load(name)
    if wanted is not None and not same_game(named, wanted):
        raise BreadfulError(f"It is for {game_name(named)}, not for {game_name(wanted)}.")
    return named if wanted is None else wanted
