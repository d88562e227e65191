"""The command line."""

import argparse
import contextlib
import re
import signal
import sys
from pathlib import Path
from typing import Iterable, List, Sequence

from . import words
from .comparison import Entry, compare, shortfalls
from .reading import read_reports
from .report import RefusalError, Report
from .spreadsheet import write_csv
from .table import write_table

PROGRAM = "hpcg-compare"
PASSED, FELL_SHORT, REFUSED = 0, 1, 2


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    options = _parser().parse_args()
    try:
        entries = compare(_read_all(options.reports))
        failures = [] if options.fail_below is None else shortfalls(entries, options.fail_below)
        if options.html is not None:
            _write_page(entries, options.html)
        _print(entries, options.csv)
    except RefusalError as refusal:
        _complain(refusal.args)
        return REFUSED
    _complain(failures)
    return FELL_SHORT if failures else PASSED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Compares HPCG reports with the first one given.",
        epilog=f"Exit status: {PASSED} if all is well, {FELL_SHORT} if a report fails --fail-below,"
        f" {REFUSED} if the input is refused or the output cannot be written.",
    )
    parser.add_argument(
        "reports",
        nargs="+",
        metavar="REPORT",
        help="a text, YAML or JSON report of any HPCG 3, or a job's output with reports in it",
    )
    parser.add_argument("--csv", action="store_true", help="print CSV instead of the table")
    parser.add_argument(
        "--fail-below",
        type=_floor_percent,
        metavar="N%",
        help="fail if a later report has no rating, or one below N%% of the first's;"
        " an N under 50 is the drop allowed, so 5%% means 95%%",
    )
    parser.add_argument(
        "--html", metavar="FILE", help="also write a page with plots (needs matplotlib)"
    )
    return parser


def _floor_percent(text: str) -> float:
    """People say both "below 95%" and "5% below". Read the other way, neither would ever fail."""
    if not re.fullmatch(r"\d+(\.\d+)?%", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a percentage, such as 95%")
    percent = float(text[:-1])
    return max(percent, 100 - percent)


def _read_all(paths: Sequence[str]) -> List[Report]:
    """Names every file that is refused, not only the first."""
    reports: List[Report] = []
    reasons: List[str] = []
    for path in paths:
        try:
            reports += read_reports(path)
        except RefusalError as refusal:
            reasons += refusal.args
    if reasons:
        raise RefusalError(*reasons)
    return reports


def _is_report(path: str) -> bool:
    with contextlib.suppress(RefusalError):
        return Path(path).is_file() and bool(read_reports(path))
    return False


def _write_page(entries: Sequence[Entry], path: str) -> None:
    try:
        if _is_report(path):
            raise RefusalError(f"{path}: --html would overwrite this report; name the page first")
        from .page import page_of

        Path(path).write_text(page_of([entry.report for entry in entries]), encoding="utf-8")
    except ImportError as error:
        raise RefusalError(
            f"--html needs matplotlib ({error}): {sys.executable} -m pip install matplotlib"
        ) from None
    except OSError as error:
        raise RefusalError(f"{path}: cannot write the page: {error.strerror}") from None


def _print(entries: Sequence[Entry], as_csv: bool) -> None:
    """In UTF-8 whatever the locale, which in a batch job is often ASCII."""
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as out:
            (write_csv if as_csv else write_table)(entries, out)
    except OSError as error:
        raise RefusalError(f"cannot write the output: {error.strerror}") from None


def _complain(lines: Iterable[str]) -> None:
    for line in lines:
        print(f"{PROGRAM}: {words.printable(line)}", file=sys.stderr)
