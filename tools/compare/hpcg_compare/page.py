"""One HTML file that needs no other, and runs no script."""

import pkgutil
from pathlib import PurePath
from typing import Dict, Hashable, Iterator, List, Sequence

from . import drawing, node_plots, rating_plots, series_plots, summary, words
from .comparison import Entry, compare
from .drawing import Plot
from .markup import Markup, folded, join, table, tag
from .report import Node, Report
from .table import columns

MOST_NODE_PLOTS = 3
MOST_SUSPECT_ROWS = 10
MOST_OPEN_RUNS = 20

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>HPCG results</title>
"""


def page_of(reports: Sequence[Report]) -> str:
    entries = compare(_once_each(reports))
    with drawing.style():
        plots = tag("div", *_plots(entries), kind="plots")
    body = tag(
        "main",
        summary.heading(entries),
        summary.cards(entries),
        summary.findings(entries),
        plots,
        _runs(entries),
        _provenance(entries),
    )
    css = (pkgutil.get_data(__name__, "page.css") or b"").decode()
    return f"{HEAD}<style>\n{css}</style>\n{body}\n</html>\n"


def _once_each(reports: Sequence[Report]) -> List[Report]:
    """`HPCG-Benchmark_*` names a run's text and its JSON, which says more."""
    runs: Dict[Hashable, Report] = {}
    for report in reports:
        path = PurePath(report.file)
        stem = path.with_suffix("") if path.suffix in (".txt", ".json") else path
        key = (stem, report.verdict, report.ranks, f"{report.seconds or 0:.6g}")
        if key not in runs or path.suffix == ".json":
            runs[key] = report
    return list(runs.values())


def _plots(entries: Sequence[Entry]) -> Iterator[Markup]:
    for plot in filter(None, [rating_plots.ratings(entries)]):
        yield _figure(plot)
    yield from _nodes(entries)
    for draw in (
        rating_plots.time_shares,
        rating_plots.weak_scaling,
        rating_plots.history,
        series_plots.steadiness,
        series_plots.convergence,
    ):
        yield from map(_figure, filter(None, [draw(entries)]))


def _figure(plot: Plot, *below: str) -> Markup:
    caption = tag("figcaption", tag("h2", plot.title), tag("p", plot.caption))
    drawn = tag("div", Markup(plot.svg), kind="scroll")
    return tag("figure", caption, drawn, *below, kind="wide" if plot.is_wide else "")


def _nodes(entries: Sequence[Entry]) -> Iterator[Markup]:
    """The last run on several nodes, and the last few that named a suspect."""
    spread = [entry for entry in reversed(entries) if len(entry.report.series.nodes) > 1]
    ailing = [e for e in spread[1:] if any(node.suspect for node in e.report.series.nodes)]
    for entry in (spread[:1] + ailing)[:MOST_NODE_PLOTS]:
        plot = node_plots.nodes_plot(entry)
        if plot:
            yield _figure(plot, _suspects(entry.report.series.nodes))


def _suspects(nodes: Sequence[Node]) -> Markup:
    usual = {cause: node_plots.typical(nodes, cause) for cause in node_plots.MEASURES}

    def row(node: Node) -> List[str]:
        measure = node_plots.MEASURES[node.suspect]
        figures = (node.figures[node.suspect], usual[node.suspect])
        return [node.host, node.suspect, f"{measure.name}, {measure.unit}"] + [
            words.figure(value, 3) for value in figures
        ]

    def listed(part: Sequence[Node]) -> Markup:
        headings = ("Suspect", "Cause", "Measure", "This node", "Typical node")
        return table(headings, ("bad", "", "", "figure", "figure"), map(row, part))

    suspects = node_plots.suspects(nodes)
    worst, rest = suspects[:MOST_SUSPECT_ROWS], suspects[MOST_SUSPECT_ROWS:]
    return join(
        [
            listed(worst) if worst else "",
            folded(f"{len(rest):,} more", listed(rest)) if rest else "",
        ]
    )


def _runs(entries: Sequence[Entry]) -> Markup:
    shown = columns(entries, short_names=True)
    kinds = ["figure" if column.is_figure else column.heading.lower() for column in shown]
    rows = zip(*(column.cells for column in shown))
    listed = table([column.heading for column in shown], kinds, rows)
    if len(entries) > MOST_OPEN_RUNS:
        listed = folded(f"Show all {len(entries):,}", listed)
    note = "A box is one rank's part of the grid."
    if any(entry.change() is not None for entry in entries):
        note += " Percentages are changes in speed against #1; MG and SpMV are the main kernels."
    return tag("section", tag("h2", "The runs"), tag("p", note), listed)


def _provenance(entries: Sequence[Entry]) -> Markup:
    def record(entry: Entry) -> Markup:
        facts = {"File": entry.report.file, **entry.report.provenance}
        pairs = (join([tag("dt", name), tag("dd", value)]) for name, value in facts.items())
        return folded(entry.name(), tag("dl", *pairs))

    records = [record(entry) for entry in entries if entry.report.provenance]
    if len(records) > MOST_OPEN_RUNS:
        records = [folded(f"Show all {len(records):,}", *records)]
    return tag("section", tag("h2", "How they were run"), *records) if records else Markup()
