"""Games from and to files and matrices. docs/game-files.md describes the formats."""

from breadful.formats.listed import find_listed
from breadful.formats.matrix import matrix_game
from breadful.formats.writing import save
from breadful.games.adapter import register_loader

__all__ = ["matrix_game", "save"]

register_loader(matrix_game([[0]]).rules, find_listed)
