"""From a file to a game. What the file holds decides its format, and then its name."""

import re
from collections.abc import Mapping
from typing import Any

from breadful.errors import BreadfulError, one_line
from breadful.files import PathLike, as_path, decode_text, read_bytes
from breadful.formats.efg import read_efg
from breadful.formats.limits import MAX_GAME_BYTES
from breadful.formats.listed import ListedRules
from breadful.formats.nfg import read_nfg
from breadful.formats.table_rules import TableRules
from breadful.formats.tree_rules import TreeRules

_OPENING = re.compile(r"\s*([EN]FG)\s+\d", re.IGNORECASE)


def read_game(path: PathLike, parameters: Mapping[str, object]) -> ListedRules[Any]:
    source, name = str(path), one_line(as_path(path).name)
    data = read_bytes(path, MAX_GAME_BYTES)
    if parameters:
        raise BreadfulError(f"{source} is a file, and a game from a file takes no parameters.")
    return read_gambit(decode_text(data, source), source, name)


def read_gambit(text: str, source: str, name: str) -> ListedRules[Any]:
    opening = _OPENING.match(text)
    if (opening[1] if opening else source[-3:]).lower() == "nfg":
        return TableRules(name, read_nfg(text, source))
    return TreeRules(name, read_efg(text, source))
