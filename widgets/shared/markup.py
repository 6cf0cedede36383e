"""HTML and SVG as plain data, so that text can never turn into markup on its way to a page."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

# [tag, attributes, children], where a child is a node or text. `draw` in dom.js reads the same.
Node: TypeAlias = list[Any]
Child: TypeAlias = "Node | str | Iterable[Child] | None"

THEME = Path(__file__).with_name("theme.css")
_VOID = {"br", "hr", "input"}


class _Element(list[Any]):
    """Tells a node from a list of children."""


def el(tag: str, *children: Child, **attributes: object) -> Node:
    """An element. Write `class_` for class and `aria_label` for aria-label; None is left out."""
    written = {
        name.rstrip("_").replace("_", "-"): _attribute(value)
        for name, value in attributes.items()
        if value is not None
    }
    return _Element([tag, written, _flatten(children)])


def _attribute(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{round(value, 2) + 0.0:g}" if isinstance(value, float) else str(value)


def _flatten(children: Iterable[Child]) -> list[Any]:
    flat: list[Any] = []
    for child in children:
        if isinstance(child, str | _Element):
            flat.append(child)
        elif child is not None:
            flat += _flatten(child)
    return flat


def as_markup(node: Node | str) -> str:
    if isinstance(node, str):
        return escape(node, quote=False)
    tag, attributes, children = node
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    if tag in _VOID:
        return f"<{tag}{written}/>"
    return f"<{tag}{written}>{''.join(map(as_markup, children))}</{tag}>"


def as_picture(svg: Node, *styles: Path) -> str:
    """An `svg` element as a file that stands alone, in the light theme.

    Notebooks store it and compare it, so it takes only the rules that it uses from these styles.
    """
    _, attributes, children = svg
    css = "".join(path.read_text(encoding="utf-8") for path in (THEME, *styles))
    classes = f"bf bf-picture {attributes.get('class', '')}".strip()
    attributes = attributes | {"xmlns": "http://www.w3.org/2000/svg", "class": classes}
    nodes = elements(["svg", attributes, children])
    used = {name for node in nodes for name in node[1].get("class", "").split()}
    return as_markup(["svg", attributes, [el("style", _rules_for(used, css)), *children]])


def _rules_for(classes: set[str], css: str) -> str:
    def applies(selector: str) -> bool:
        needed = re.findall(r"\.([\w-]+)", re.sub(r":not\(.*?\)", "", selector))
        return classes.issuperset(needed)

    css = re.sub(r"/\*.*?\*/|@media.*?\n}", "", css, flags=re.DOTALL)
    rules = re.findall(r"([^{}]+)({[^{}]*})", css)
    kept = (h + body for h, body in rules if any(map(applies, h.split(","))))
    return " ".join("".join(r for r in kept if not re.search(":is|:focus|:hover", r)).split())


def elements(node: Node | str | None) -> Iterator[Node]:
    """The node and all the elements in it, in the order of the page."""
    waiting = [node]
    while waiting:
        if (node := waiting.pop()) is not None and not isinstance(node, str):
            yield node
            waiting += reversed(node[2])


def text_of(node: Node | str) -> str:
    """What a reader would see of the node, with a space between elements."""
    return node if isinstance(node, str) else " ".join(filter(None, map(text_of, node[2])))
