"""The look that the plots share, and a figure as SVG to put in a page."""

import contextlib
import io
import re
import warnings
from typing import Iterator, NamedTuple, Sequence, Tuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from . import words
from .comparison import Entry

BLUE, RED, GREY, PALE, INK = "#2563a8", "#c62f2f", "#77828f", "#b9cde4", "#1d2733"
# They stay apart for colour-blind readers, and leave red to faults.
SERIES = (BLUE, "#e69f00", "#009e73", "#b569a5", "#56b4e9", "#4d4d4d")

FULL_INCHES, HALF_INCHES = 11.2, 5.4


class Plot(NamedTuple):
    title: str
    caption: str
    svg: str
    is_wide: bool


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Sets the user's matplotlibrc aside."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser's fonts draw the text.
        matplotlib.rcdefaults()
        matplotlib.rc("svg", fonttype="none")
        matplotlib.rc("font", size=9)
        matplotlib.rc("text", color=INK)
        matplotlib.rc("axes", edgecolor="#c3cad2", labelcolor=INK, grid=True, axisbelow=True)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("axes.formatter", useoffset=False, limits=(-9, 12))
        matplotlib.rc("grid", color="#e9edf1")
        matplotlib.rc("xtick", color=INK, **{"major.size": 0})
        matplotlib.rc("ytick", color=INK, **{"major.size": 0})
        matplotlib.rc("legend", edgecolor="none", framealpha=0.85, fontsize=8.5)
        yield


def new_figure(is_wide: bool, inches_high: float) -> Figure:
    width = FULL_INCHES if is_wide else HALF_INCHES
    figure = Figure(figsize=(width, inches_high), constrained_layout=True)
    FigureCanvasSVG(figure)
    return figure


def new_axes(is_wide: bool, inches_high: float = 3.0) -> Tuple[Figure, Axes]:
    figure = new_figure(is_wide, inches_high)
    return figure, figure.add_subplot(1, 1, 1)


def finish(figure: Figure, title: str, caption: str) -> Plot:
    matplotlib.rc("svg", hashsalt=title)  # Ids must differ between the plots of a page.
    out = io.StringIO()
    figure.savefig(out, format="svg")
    svg = out.getvalue()
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r'(?s)<metadata>.*?</metadata>|(?<=<g) id="[^"]*"', "", svg)
    return Plot(title, caption, svg, figure.get_figwidth() > HALF_INCHES)


def literal(text: str) -> str:
    """With no `$` for matplotlib to read as mathematics."""
    return words.printable(text).replace("$", r"\$")


def name_of(entry: Entry) -> str:
    caveat = "" if entry.report.rating else f" ({entry.report.verdict.value})"
    return literal(entry.name()) + caveat


def name_point(axes: Axes, name: str, point: Tuple[float, float], colour: str = INK) -> None:
    """On the side that has more room."""
    side, gap = ("left", 5) if point[0] < sum(axes.get_xlim()) / 2 else ("right", -5)
    ground = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    axes.annotate(
        name, point, (gap, 3), textcoords="offset points", ha=side, color=colour, bbox=ground
    )


def legend_above(axes: Axes, columns: int) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=columns, borderaxespad=0.2)


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    plain_ticks(axis)


def plain_ticks(axis: Axis, unit: str = "") -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}{unit}"))
    axis.set_minor_locator(NullLocator())


def scale_y(axes: Axes, values: Sequence[float]) -> None:
    """From zero, unless the small values would vanish there."""
    if max(values) > 30 * min(values):
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=12))
    else:
        axes.set_ylim(0, 1.15 * max(values))
    plain_ticks(axes.yaxis)
