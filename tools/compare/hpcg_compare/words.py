"""Figures and users' text, as people read them. A missing figure is ""."""

import math
import re
from pathlib import PurePath
from typing import Optional

from .report import Report


def printable(text: str) -> str:
    """Spells out what would start a line, steer a terminal or reorder the text around it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"


def whole(value: Optional[float]) -> str:
    return "" if value is None else f"{value:,.0f}"


def figure(value: Optional[float], digits: int = 4) -> str:
    """At least that many significant digits, without an exponent."""
    if not value:
        return whole(value)
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def change(percent: Optional[float]) -> str:
    """From ten times on, a factor is easier to read."""
    if percent is None:
        return ""
    if percent >= 900:
        return figure(1 + percent / 100, 3) + "x"
    return f"{percent:+.1f}%" if round(percent, 1) else "0.0%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def box(report: Report) -> str:
    return "x".join(map(str, report.box or ()))


def size(report: Report) -> str:
    ranks = counted(report.ranks, "rank")
    return f"{counted(report.nodes, 'node')}, {ranks}" if report.nodes else ranks


def began(report: Report) -> str:
    if report.began is None:
        return ""
    return f"{report.began:%Y-%m-%d %H:%M}{' UTC' if report.began_in_utc else ''}"


def short_name(report: Report) -> str:
    """The label, or else the end of the path without what every report's name holds."""
    path = "/".join(PurePath(report.file).parts[-2:])
    return report.label or re.sub(r"HPCG-Benchmark[-_]3\.\d_(.+)\.\w+$", r"\1", path)
