"""HTML in which a plain string is always text."""

import html
from typing import Iterable, Sequence

from . import words


class Markup(str):
    """HTML that goes into the page as it is."""


def join(parts: Iterable[str]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else _escape(part) for part in parts))


def tag(name: str, *children: str, kind: str = "") -> Markup:
    """`kind` is the CSS class."""
    attribute = f' class="{kind}"' if kind else ""
    return Markup(f"<{name}{attribute}>{join(children)}</{name}>")


def table(headings: Sequence[str], kinds: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """`kinds` has each column's CSS class."""

    def line(cell_name: str, cells: Sequence[str]) -> Markup:
        return tag("tr", *(tag(cell_name, cell, kind=kind) for cell, kind in zip(cells, kinds)))

    body = tag("tbody", *(line("td", row) for row in rows))
    return tag("div", tag("table", tag("thead", line("th", headings)), body), kind="scroll")


def folded(summary: str, *children: str) -> Markup:
    return tag("details", tag("summary", summary), *children)


def _escape(text: str) -> str:
    return html.escape(words.printable(text))
