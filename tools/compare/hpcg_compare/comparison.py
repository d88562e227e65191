"""Each report's changes against the first, and what else a reader must know about it."""

from typing import Iterator, List, NamedTuple, Optional, Sequence

from . import words
from .report import RefusalError, Report, Verdict

LONGEST_NAME = 36
NO_RATING = {
    Verdict.INVALID: "INVALID, so it has no rating",
    Verdict.MATRIX_FREE: "not an HPCG result: a matrix-free run",
    Verdict.ESTIMATE: "not an HPCG result: an estimate from a trial with --tolerance",
    Verdict.UNFINISHED: "not an HPCG result: the run did not finish",
}


class Entry(NamedTuple):
    """A change is in per cent. It is None for the first report, and unless both have a rating."""

    number: int
    report: Report
    first: Report

    def name(self) -> str:
        return f"#{self.number} {words.shortened(words.short_name(self.report), LONGEST_NAME)}"

    def change(self) -> Optional[float]:
        return self._change(self.report.rating, self.first.rating)

    def change_per_rank(self) -> Optional[float]:
        return self._change(rating_per_rank(self.report), rating_per_rank(self.first))

    def change_per_node(self) -> Optional[float]:
        return self._change(rating_per_node(self.report), rating_per_node(self.first))

    def kernel_change(self, kernel: str) -> Optional[float]:
        return self._change(
            self.report.kernel_gflops.get(kernel), self.first.kernel_gflops.get(kernel)
        )

    def _change(self, value: Optional[float], base: Optional[float]) -> Optional[float]:
        return 100 * (value / base - 1) if self.number > 1 and value and base else None


def compare(reports: Sequence[Report]) -> List[Entry]:
    return [Entry(number, report, reports[0]) for number, report in enumerate(reports, 1)]


def rating_per_rank(report: Report) -> Optional[float]:
    return None if report.rating is None else report.rating / report.ranks


def rating_per_node(report: Report) -> Optional[float]:
    return report.rating / report.nodes if report.rating and report.nodes else None


def remarks(report: Report) -> Iterator[str]:
    if report.verdict is not Verdict.VALID:
        figure = f", at {words.figure(report.other_gflops)} GFLOP/s" if report.other_gflops else ""
        failure = f". Failed: {report.failure}" if report.failure else ""
        yield NO_RATING[report.verdict] + figure + failure
    if report.ended_early_by:
        yield f"ended early by {report.ended_early_by}"
    for warning in report.warnings:
        yield f"warning: {warning}"
    for suspect in report.health.suspects:
        yield f"suspect {suspect}"
    unnamed = (report.health.suspect_count or 0) - len(report.health.suspects)
    if unnamed > 0:
        yield words.counted(unnamed, "more suspect node")
    if report.health.unsteadiness:
        yield f"unsteady speed; {report.health.unsteadiness}"


def shortfalls(entries: Sequence[Entry], floor_percent: float) -> List[str]:
    """A line for each later report that lacks that share of the first one's rating."""
    first = entries[0].report
    if len(entries) < 2:
        raise RefusalError("--fail-below needs a second report, to compare with the first")
    if first.rating is None:
        raise RefusalError(
            f"{first.file}: --fail-below has nothing to compare with: {NO_RATING[first.verdict]}"
        )
    lines = []
    for _, report, _ in entries[1:]:
        if report.rating is None:
            lines.append(f"{report.file}: {NO_RATING[report.verdict]}")
        # A run's text has six digits where its JSON has all, and the two must pass as equal.
        elif 100 * report.rating / first.rating < floor_percent * (1 - 5e-6):
            lines.append(
                f"{report.file}: {words.figure(report.rating)} GFLOP/s is below"
                f" {floor_percent:g}% of the first report's {words.figure(first.rating)}"
            )
    return lines
