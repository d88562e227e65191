"""The table of reports: its columns, which the page shares, and its form on a terminal."""

import unicodedata
from typing import Callable, List, NamedTuple, Sequence, TextIO

from . import words
from .comparison import Entry, remarks


class Column(NamedTuple):
    heading: str
    is_figure: bool
    cells: Sequence[str]


def columns(entries: Sequence[Entry], short_names: bool = False) -> List[Column]:
    """Without those that would be empty."""

    def column(heading: str, is_figure: bool, cell: Callable[[Entry], str]) -> Column:
        return Column(heading, is_figure, [words.printable(cell(entry)) for entry in entries])

    ranks_differ = len({entry.report.ranks for entry in entries}) > 1
    every = [
        column("#", True, lambda e: str(e.number)),
        column(
            "Report", False, lambda e: words.short_name(e.report) if short_names else e.report.file
        ),
        column("Label", False, lambda e: "" if short_names else e.report.label),
        column("Program", False, lambda e: e.report.program),
        column("Nodes", True, lambda e: words.whole(e.report.nodes)),
        column("Ranks", True, lambda e: words.whole(e.report.ranks)),
        column("Threads", True, lambda e: words.whole(e.report.threads)),
        column("Box", True, lambda e: words.box(e.report)),
        column("Seconds", True, lambda e: words.figure(e.report.seconds, 2)),
        column("Result", False, lambda e: e.report.verdict.value),
        column("GFLOP/s", True, lambda e: words.figure(e.report.rating) or "-"),
        column("Change", True, lambda e: words.change(e.change())),
        column(
            "Per rank", True, lambda e: words.change(e.change_per_rank() if ranks_differ else None)
        ),
        column("MG", True, lambda e: words.change(e.kernel_change("MG"))),
        column("SpMV", True, lambda e: words.change(e.kernel_change("SpMV"))),
    ]
    return [each for each in every if any(each.cells)]


def write_table(entries: Sequence[Entry], out: TextIO) -> None:
    for row in zip(*map(_aligned, columns(entries))):
        print("  ".join(row).rstrip(), file=out)
    notes = [f"#{entry.number}: {remark}" for entry in entries for remark in remarks(entry.report)]
    if len(entries) > 1 and entries[0].report.rating is None:
        notes.append("No changes are shown, because the first report has no rating.")
    if notes:
        print("", *map(words.printable, notes), sep="\n", file=out)


def _aligned(column: Column) -> List[str]:
    cells = [column.heading, *column.cells]
    widest = max(map(_width, cells))
    gaps = [" " * (widest - _width(cell)) for cell in cells]
    return [gap + cell if column.is_figure else cell + gap for cell, gap in zip(cells, gaps)]


def _width(text: str) -> int:
    """In a terminal's cells."""
    spacing = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
