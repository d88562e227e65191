"""Every node of a run, by each of the three causes of a slow one."""

import math
from statistics import median_high, median_low
from typing import List, NamedTuple, Optional, Sequence, Tuple

from matplotlib.axes import Axes

from . import drawing, words
from .comparison import Entry
from .drawing import BLUE, GREY, PALE, RED, Plot
from .report import CAUSES, Node

MOST_NAMED_NODES = 16
# Past this many dots, a band from the least to the most of some neighbours replaces them.
MOST_DOTS = 400
BAND_STEPS = 80
MOST_NAMED_SUSPECTS = 5
LONGEST_HOST = 16


class Measure(NamedTuple):
    name: str
    unit: str
    more_is_better: bool


MEASURES = {
    "compute": Measure("Compute time", "ns a row", False),
    "memory": Measure("Memory bandwidth", "GB/s a rank", True),
    "network": Measure("Link bandwidth", "GB/s", True),
}


def typical(nodes: Sequence[Node], cause: str) -> Optional[float]:
    """The better of two middle values, as in xhpcg's own verdicts."""
    median = median_high if MEASURES[cause].more_is_better else median_low
    values = [value for _, value in _points(nodes, cause)]
    return median(values) if values else None


def suspects(nodes: Sequence[Node]) -> List[Node]:
    """The furthest from the typical node first."""
    usual = {cause: typical(nodes, cause) for cause in CAUSES}

    def distance(node: Node) -> float:
        value, base = node.figures[node.suspect], usual[node.suspect]
        return abs(math.log(value / base)) if value and base else 0.0

    return sorted((node for node in nodes if node.suspect), key=distance, reverse=True)


def nodes_plot(entry: Entry) -> Optional[Plot]:
    nodes = entry.report.series.nodes
    causes = [cause for cause in CAUSES if _points(nodes, cause)]
    if len(nodes) < 2 or not causes:
        return None
    figure = drawing.new_figure(True, 2.7)
    for axes, cause in zip(figure.subplots(1, len(causes), squeeze=False)[0], causes):
        _draw_panel(axes, nodes, cause)
    caption = f"{words.counted(len(nodes), 'node')}. The dashed line is the typical one."
    if len(nodes) > MOST_DOTS:
        caption += " The band holds every node that is not a suspect."
    caption += " Suspects are red." if suspects(nodes) else " None is a suspect."
    return drawing.finish(figure, words.printable(f"Nodes of {entry.name()}"), caption)


def _points(nodes: Sequence[Node], cause: str) -> List[Tuple[int, float]]:
    figures = ((place, node.figures[cause]) for place, node in enumerate(nodes, 1))
    return [(place, value) for place, value in figures if value]


def _draw_panel(axes: Axes, nodes: Sequence[Node], cause: str) -> None:
    measure, points = MEASURES[cause], _points(nodes, cause)
    sound = [(place, value) for place, value in points if nodes[place - 1].suspect != cause]
    marked = [(place, value) for place, value in points if nodes[place - 1].suspect == cause]
    marked.sort(key=lambda point: point[1], reverse=not measure.more_is_better)

    size = 6 if len(nodes) <= MOST_NAMED_NODES else 3
    if len(sound) > MOST_DOTS:
        _draw_band(axes, sound)
    elif sound:
        axes.plot(*zip(*sound), "o", color=BLUE, markersize=size, markeredgewidth=0)
    if marked:
        axes.plot(*zip(*marked), "D", color=RED, markersize=max(size, 4), markeredgewidth=0)
    axes.axhline(typical(nodes, cause) or 0, color=GREY, linewidth=0.8, linestyle="--")

    top = 1.2 * max(value for _, value in points)
    axes.set(xlim=(0.5 - 0.02 * len(nodes), 0.5 + 1.02 * len(nodes)), ylim=(-0.03 * top, top))
    better = "higher" if measure.more_is_better else "lower"
    axes.set_title(f"{measure.name} ({better} is better)", loc="left", fontsize=9)
    axes.set_ylabel(measure.unit)
    if len(nodes) <= MOST_NAMED_NODES:
        _name_all(axes, nodes)
    else:
        _name_worst(axes, nodes, marked[:MOST_NAMED_SUSPECTS], top)


def _draw_band(axes: Axes, points: Sequence[Tuple[int, float]]) -> None:
    step = math.ceil(len(points) / BAND_STEPS)
    stretches = [points[start : start + step] for start in range(0, len(points), step)]
    values = [[value for _, value in stretch] for stretch in stretches]
    values.append(values[-1])
    edges = [stretch[0][0] for stretch in stretches] + [points[-1][0]]
    axes.fill_between(
        edges, list(map(min, values)), list(map(max, values)), step="post", color=PALE
    )


def _name_of(node: Node) -> str:
    return drawing.literal(words.shortened(node.host.split(".")[0], LONGEST_HOST))


def _name_all(axes: Axes, nodes: Sequence[Node]) -> None:
    names = [_name_of(node) for node in nodes]
    axes.set_xticks(range(1, len(nodes) + 1))
    axes.set_xticklabels(names, rotation=90 if len(names) * max(map(len, names)) > 32 else 0)
    axes.xaxis.grid(False)


def _name_worst(
    axes: Axes, nodes: Sequence[Node], worst: Sequence[Tuple[int, float]], top: float
) -> None:
    """Leaves out a name that would cover a worse node's."""
    named: List[Tuple[int, float]] = []
    for place, value in worst:
        if all(abs(place - x) > len(nodes) / 2 or abs(value - y) > top / 14 for x, y in named):
            named.append((place, value))
            drawing.name_point(axes, _name_of(nodes[place - 1]), (place, value), RED)
    axes.set_xlabel("Node, in the order of the ranks")
    axes.locator_params(axis="x", nbins=4, integer=True)
    drawing.plain_ticks(axes.xaxis)
