"""CSV with the same columns whatever the reports, and no text that a spreadsheet would run."""

import csv
import re
from typing import Dict, Sequence, TextIO, Union

from . import words
from .comparison import Entry, rating_per_rank, remarks
from .reading import KERNELS

Cell = Union[str, int, float, None]

# Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-+=@])""")


def write_csv(entries: Sequence[Entry], out: TextIO) -> None:
    rows = [_row(entry) for entry in entries]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(map(_harmless, row.values()) for row in rows)


def _row(entry: Entry) -> Dict[str, Cell]:
    report = entry.report
    nx, ny, nz = report.box or (None, None, None)
    zone = "Z" if report.began_in_utc else ""
    return {
        "file": report.file,
        "label": report.label,
        "program": report.program,
        "hardware": report.hardware,
        "began": report.began.isoformat() + zone if report.began else None,
        "nodes": report.nodes,
        "ranks": report.ranks,
        "threads": report.threads,
        "nx": nx,
        "ny": ny,
        "nz": nz,
        "iterations": report.iterations,
        "seconds": report.seconds,
        "result": report.verdict.value,
        "gflops": report.rating,
        "change_percent": entry.change(),
        "gflops_per_rank": rating_per_rank(report),
        **{f"{kernel.lower()}_gflops": report.kernel_gflops.get(kernel) for kernel in KERNELS},
        "not_hpcg_gflops": report.other_gflops,
        "suspect_nodes": report.health.suspect_count,
        "remarks": " | ".join(remarks(report)),
    }


def _harmless(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return FORMULA_START.sub(r"\1'", words.printable(cell))
    return round(cell, 6) if isinstance(cell, float) else cell
