"""Plots that set the rated runs side by side. Each is None where the reports lack its data."""

import re
from statistics import median
from typing import Callable, Dict, Hashable, List, Optional, Sequence

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter, date2num

from . import drawing, words
from .comparison import Entry
from .drawing import BLUE, GREY, RED, SERIES, Plot
from .reading import KERNELS
from .report import Report

# With more reports than this, their names no longer fit and the plots use their numbers.
MOST_BARS = 20
PHASES = ("Multigrid", "SpMV", "Vector updates", "Dot products and sums", "Set-up", "Other")


def ratings(entries: Sequence[Entry]) -> Optional[Plot]:
    rated = _rated(entries)
    if not rated:
        return None
    figure, axes = drawing.new_axes(True, _inches_for(rated))
    (_rating_bars if len(rated) <= MOST_BARS else _rating_dots)(axes, rated)
    caption = "Higher is better."
    if any(entry.change() is not None for entry in rated):
        caption += " Changes are against #1." if len(rated) <= MOST_BARS else " The line is #1."
    if any(entry.report.health.suspects for entry in rated):
        caption += " Red runs named a suspect node."
    return drawing.finish(figure, "Ratings", caption)


def _rating_bars(axes: Axes, rated: Sequence[Entry]) -> None:
    values = _ratings(rated)
    sizes_differ = len({entry.report.ranks for entry in rated}) > 1
    axes.barh(range(len(rated)), values, height=0.62, color=_colours(rated))
    for row, (entry, value) in enumerate(zip(rated, values)):
        size = f" on {words.size(entry.report)}" if sizes_differ else ""
        change = words.change(entry.change())
        text = words.figure(value) + size + (f" ({change})" if change else "")
        axes.text(value + 0.008 * max(values), row, text, va="center")
    _name_rows(axes, rated)
    axes.set_xlim(0, (1.6 if sizes_differ else 1.2) * max(values))
    axes.set_xlabel("GFLOP/s")
    drawing.plain_ticks(axes.xaxis)


def _rating_dots(axes: Axes, rated: Sequence[Entry]) -> None:
    values = _ratings(rated)
    axes.scatter([entry.number for entry in rated], values, s=14, c=_colours(rated), linewidths=0)
    if rated[0].number == 1:
        axes.axhline(values[0], color=GREY, linewidth=0.8, linestyle="--")
    drawing.scale_y(axes, values)
    drawing.whole_ticks(axes.xaxis)
    axes.set(xlabel="Report #", ylabel="GFLOP/s")
    if min(values) < 0.95 * max(values):
        for word, value in (("Lowest", min(values)), ("Highest", max(values))):
            entry = rated[values.index(value)]
            drawing.name_point(axes, f"{word}: {drawing.name_of(entry)}", (entry.number, value))


def time_shares(entries: Sequence[Entry]) -> Optional[Plot]:
    timed = [entry for entry in _rated(entries) if _shares(entry.report)]
    if not timed:
        return None
    figure, axes = drawing.new_axes(True, _inches_for(timed) + 0.3)
    starts = [0.0] * len(timed)
    for phase, colour, shares in zip(PHASES, SERIES, zip(*(_shares(e.report) for e in timed))):
        if max(shares) >= 0.05:
            draw = _share_bars if len(timed) <= MOST_BARS else _share_band
            draw(axes, timed, starts, shares, phase, colour)
        starts = [start + share for start, share in zip(starts, shares)]
    if len(timed) <= MOST_BARS:
        _name_rows(axes, timed)
        axes.set_xlim(0, 100)
        drawing.plain_ticks(axes.xaxis, "%")
    else:
        axes.set(xlim=(0.5, timed[-1].number + 0.5), ylim=(0, 100), xlabel="Report #")
        drawing.whole_ticks(axes.xaxis)
        drawing.plain_ticks(axes.yaxis, "%")
    drawing.legend_above(axes, len(PHASES))
    caption = "Shares of the seconds that the rating counts. Sums include waiting for other ranks."
    return drawing.finish(figure, "Where the time goes", caption)


def _shares(report: Report) -> List[float]:
    """In per cent, in the order of PHASES."""
    if not report.seconds or len(report.kernel_seconds) < len(KERNELS):
        return []
    kernels = [report.kernel_seconds[kernel] for kernel in KERNELS]
    seconds = [*kernels, report.preparation_seconds or 0.0, max(report.seconds - sum(kernels), 0)]
    return [100 * part / sum(seconds) for part in seconds]


def _share_bars(
    axes: Axes,
    timed: Sequence[Entry],
    starts: Sequence[float],
    shares: Sequence[float],
    phase: str,
    colour: str,
) -> None:
    axes.barh(range(len(timed)), shares, left=starts, height=0.62, color=colour, label=phase)
    for row, (start, share) in enumerate(zip(starts, shares)):
        if share >= 4:
            axes.text(start + share / 2, row, f"{share:.0f}%", ha="center", va="center", color="w")


def _share_band(
    axes: Axes,
    timed: Sequence[Entry],
    starts: Sequence[float],
    shares: Sequence[float],
    phase: str,
    colour: str,
) -> None:
    """One outline for all the bars, which is much quicker to draw."""
    edges: List[float] = []
    lows: List[float] = []
    highs: List[float] = []
    for entry, start, share in zip(timed, starts, shares):
        edges += [entry.number - 0.5] * 2 + [entry.number + 0.5] * 2
        lows += [start] * 4
        highs += [start, start + share, start + share, start]
    axes.fill_between(edges, lows, highs, color=colour, linewidth=0, label=phase)


def weak_scaling(entries: Sequence[Entry]) -> Optional[Plot]:
    boxed = [entry for entry in _rated(entries) if entry.report.box]
    alike = _groups(boxed, lambda r: (r.program, r.hardware, r.box, r.threads))
    families = [group for group in alike if len({entry.report.ranks for entry in group}) > 1]
    if not families:
        return None
    figure, axes = drawing.new_axes(False)
    for family, colour in zip(families, SERIES):
        sizes = sorted(_groups(family, lambda r: r.ranks), key=lambda size: size[0].report.ranks)
        ranks = [size[0].report.ranks for size in sizes]
        per_rank = [median(_ratings(size)) / count for size, count in zip(sizes, ranks)]
        efficiency = [100 * value / per_rank[0] for value in per_rank]
        number, first, _ = family[0]
        name = f"Like #{number}: {drawing.literal(first.program)}, {words.box(first)}"
        axes.plot(ranks, efficiency, "o-", color=colour, markersize=4, label=name)
    axes.axhline(100, color=GREY, linewidth=0.8, linestyle="--")
    axes.set_xscale("log")
    axes.set_xticks(_spread_out(sorted({e.report.ranks for family in families for e in family})))
    axes.set(xlabel="Ranks", ylabel="Efficiency", ylim=(0, 1.05 * axes.get_ylim()[1]))
    drawing.plain_ticks(axes.xaxis)
    drawing.plain_ticks(axes.yaxis, "%")
    axes.legend(loc="lower left")
    caption = (
        "The rating per rank against that of the fewest ranks, for runs with the same program,"
        " processor, box and threads. Repeats count by their median."
    )
    if len(families) > len(SERIES):
        caption += f" These are the largest {len(SERIES)} of {len(families)} such groups."
    return drawing.finish(figure, "Weak scaling", caption)


def _spread_out(counts: Sequence[int]) -> List[int]:
    """Those whose labels have room on a logarithmic axis."""
    least_ratio = (counts[-1] / counts[0]) ** (1 / 9)
    kept = [counts[0]]
    for count in counts[1:]:
        if count >= least_ratio * kept[-1]:
            kept.append(count)
    return kept


def history(entries: Sequence[Entry]) -> Optional[Plot]:
    dated = [entry for entry in _rated(entries) if entry.report.began]
    if len({entry.report.began for entry in dated}) < 2:
        return None
    dated.sort(key=_day)
    figure, axes = drawing.new_axes(False)
    # A new release of a program goes on with the line of the old one.
    alike = _groups(dated, lambda r: (re.sub(r"[\d.]", "", r.program), r.ranks, r.threads, r.box))
    repeats = [group for group in alike if len(group) > 1][: len(SERIES)]

    def draw(group: Sequence[Entry], form: str, colour: str, label: str = "") -> None:
        days = list(map(_day, group))
        axes.plot(days, _ratings(group), form, color=colour, markersize=3.5, label=label)

    draw([entry for group in alike[len(repeats) :] for entry in group], "o", GREY)
    for group, colour in zip(repeats, SERIES):
        draw(
            group,
            "o-",
            colour,
            f"Like #{group[0].number}: {words.counted(group[0].report.ranks, 'rank')}",
        )
    draw([entry for entry in dated if entry.report.health.suspects], "D", RED)
    drawing.scale_y(axes, _ratings(dated))
    axes.set_ylabel("GFLOP/s")
    _date_ticks(axes, _day(dated[0]), _day(dated[-1]))
    if repeats:
        drawing.legend_above(axes, 2)
    caption = f"The last run began on {words.began(dated[-1].report)}."
    if repeats:
        caption += " Lines join runs of one program and size."
    return drawing.finish(figure, "Rating over time", caption)


def _day(entry: Entry) -> float:
    return float(date2num(entry.report.began))


def _date_ticks(axes: Axes, first: float, last: float) -> None:
    days, second = last - first, 1 / 86400
    margin = max(0.04 * days, 3 * second)
    axes.set_xlim(first - margin, last + margin)
    forms = ((200, "%b %Y"), (3, "%d %b"), (0.5, "%a %H:%M"), (0, "%H:%M:%S"))
    axes.xaxis.set_major_locator(AutoDateLocator(minticks=3, maxticks=7))
    axes.xaxis.set_major_formatter(DateFormatter(next(f for least, f in forms if days > least)))


def _rated(entries: Sequence[Entry]) -> List[Entry]:
    return [entry for entry in entries if entry.report.rating]


def _ratings(entries: Sequence[Entry]) -> List[float]:
    return [entry.report.rating for entry in entries if entry.report.rating]


def _groups(entries: Sequence[Entry], key: Callable[[Report], Hashable]) -> List[List[Entry]]:
    """The largest first."""
    groups: Dict[Hashable, List[Entry]] = {}
    for entry in entries:
        groups.setdefault(key(entry.report), []).append(entry)
    return sorted(groups.values(), key=len, reverse=True)


def _colours(entries: Sequence[Entry]) -> List[str]:
    return [RED if entry.report.health.suspects else BLUE for entry in entries]


def _inches_for(entries: Sequence[Entry]) -> float:
    return 0.55 + 0.3 * len(entries) if len(entries) <= MOST_BARS else 2.8


def _name_rows(axes: Axes, entries: Sequence[Entry]) -> None:
    axes.set_yticks(range(len(entries)))
    axes.set_yticklabels([drawing.name_of(entry) for entry in entries])
    axes.set_ylim(len(entries) - 0.5, -0.5)
    axes.yaxis.grid(False)
