"""Plots of what happened within runs, from their JSON. Each is None without its data."""

import math
from itertools import accumulate
from statistics import median
from typing import List, Optional, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from . import drawing
from .comparison import Entry
from .drawing import GREY, RED, SERIES, Plot

MOST_LINES = 4
# A line gets no more points than a plot can show apart.
MOST_POINTS = 400


def convergence(entries: Sequence[Entry]) -> Optional[Plot]:
    by_history = {
        tuple(entry.report.series.optimized_residuals): entry
        for entry in reversed(entries)
        if any(entry.report.series.optimized_residuals)
    }
    if not by_history:
        return None
    distinct = sorted(by_history.values(), key=lambda entry: entry.number)
    figure, axes = drawing.new_axes(False)
    shown = _few(distinct)
    for entry, colour in zip(shown, SERIES):
        series = entry.report.series
        axes.plot(
            _exponents(series.optimized_residuals), color=colour, label=drawing.name_of(entry)
        )
        axes.plot(_exponents(series.reference_residuals), ":", color=colour)
    if any(entry.report.series.reference_residuals for entry in shown):
        axes.plot([], ":", color=GREY, label="Reference solve")
    axes.set(xlabel="Iteration", ylabel="Scaled residual")
    drawing.whole_ticks(axes.xaxis)
    drawing.whole_ticks(axes.yaxis)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"1e{power:g}"))
    axes.legend(loc="best")
    caption = "The fast solve must get as low as the reference does in 50 iterations."
    return drawing.finish(figure, "Convergence", caption + _left_out(distinct, "different solves"))


def _exponents(residuals: Sequence[Optional[float]]) -> List[float]:
    return [math.log10(value) if value else math.nan for value in residuals]


def steadiness(entries: Sequence[Entry]) -> Optional[Plot]:
    timed = [entry for entry in entries if len(entry.report.series.sets) > 1]
    if not timed:
        return None
    figure, axes = drawing.new_axes(False)
    longest = max(sum(each.seconds for each in entry.report.series.sets) for entry in timed)
    unit, unit_seconds = ("Minutes", 60) if longest > 300 else ("Seconds", 1)
    shown = _few(timed)
    for entry, colour in zip(shown, SERIES):
        _draw_sets(axes, entry, colour, unit_seconds)
    axes.set(xlabel=f"{unit} of timed sets", ylabel="Speed", ylim=(0, 1.05 * axes.get_ylim()[1]))
    axes.set_xlim(left=0)
    drawing.plain_ticks(axes.yaxis, "%")
    axes.legend(loc="lower left")
    caption = "Each set against its run's median. A fall shows throttling or a disturbance."
    if any(each.is_outlier for entry in shown for each in entry.report.series.sets):
        caption += " Red sets are outliers."
    return drawing.finish(figure, "Speed during the run", caption + _left_out(timed, "runs"))


def _draw_sets(axes: Axes, entry: Entry, colour: str, unit_seconds: float) -> None:
    """Where sets outnumber the points, the slowest stands for its neighbours."""
    sets = entry.report.series.sets
    usual = median(each.seconds for each in sets)
    ends = list(accumulate(each.seconds / unit_seconds for each in sets))
    step = math.ceil(len(sets) / MOST_POINTS)
    stretches = (range(len(sets))[start : start + step] for start in range(0, len(sets), step))
    kept = [max(stretch, key=lambda number: sets[number].seconds) for stretch in stretches]

    def draw(numbers: Sequence[int], form: str, colour: str, label: str = "") -> None:
        speeds = [100 * usual / sets[number].seconds for number in numbers]
        moments = [ends[number] for number in numbers]
        axes.plot(moments, speeds, form, color=colour, linewidth=1.1, markersize=3, label=label)

    draw(kept, "-", colour, drawing.name_of(entry))
    draw([number for number in kept if sets[number].is_outlier], "o", RED)


def _few(entries: Sequence[Entry]) -> List[Entry]:
    """The first, then the unsteady, then the last ones."""
    first, *later = entries
    later.sort(key=lambda e: (bool(e.report.health.unsteadiness), e.number), reverse=True)
    return [first, *sorted(later[: MOST_LINES - 1], key=lambda entry: entry.number)]


def _left_out(entries: Sequence[Entry], what: str) -> str:
    return f" {MOST_LINES} of {len(entries)} {what} are shown." if entries[MOST_LINES:] else ""
