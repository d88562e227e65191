"""Turns a file into reports, and decides which of them have an HPCG rating."""

import os
import re
from datetime import datetime
from pathlib import Path
from typing import Dict, List, Optional, Tuple

from . import json_form, text_form
from .fields import RANKS, RATING, Fields
from .report import Health, RefusalError, Report, Series, Verdict

KERNELS = ("MG", "SpMV", "WAXPBY", "DDOT")
BEGAN = "Provenance::Timed sets began (UTC)"
# Either the title or the key under `Final Summary` is enough to deny a run its rating.
NOT_HPCG = (
    (Verdict.UNFINISHED, "Unfinished-Run", "GFLOP/s so far (not an HPCG result)"),
    (
        Verdict.MATRIX_FREE,
        "Matrix-Free-Stencil",
        "Matrix-free equivalent GFLOP/s (not an HPCG result)",
    ),
    (Verdict.ESTIMATE, "Trial-Estimate", "Estimated GFLOP/s (not an HPCG result)"),
)
# The codes put different marks between the parts of a date.
DATE = re.compile(r"(20\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)")


def read_reports(path: str) -> List[Report]:
    """At least one. A job's output may hold several, which are named FILE#1, FILE#2 and so on."""
    name = os.fsencode(path).decode(errors="replace")
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
        if text.lstrip().startswith("{"):
            return [_report(name, *json_form.report_in(text))]
        found = text_form.reports_in(text)
        if not found:
            raise RefusalError(_why_no_report(text))
        # A batch script may well print a plan before it runs.
        runs = [fields for fields in found if not fields.section("Plan")]
        if not runs:
            raise RefusalError("not an HPCG report, but the plan that --dry-run prints")
        return [
            _report(name if len(runs) == 1 else f"{name}#{number}", fields, Series())
            for number, fields in enumerate(runs, 1)
        ]
    except OSError as error:
        raise RefusalError(f"{name}: {error.strerror}") from None
    except RefusalError as error:
        raise RefusalError(f"{name}: {error}") from None


def _why_no_report(text: str) -> str:
    if not text.strip():
        return "not an HPCG report: it is empty"
    if "\0" in text:
        return "not an HPCG report: it is binary, compressed or UTF-16"
    if "Scaled Residual [" in text:
        return "not an HPCG report, but a run's log; give the report that lies beside it"
    return f"not an HPCG report: it has no '{RANKS}'"


def _report(file: str, fields: Fields, series: Series) -> Report:
    ranks = fields.count(RANKS)
    if not ranks:
        raise RefusalError(f"not an HPCG report: it gives no '{RANKS}'")
    if fields.text("version").startswith(("1.", "2.")):
        raise RefusalError(f"a rating of HPCG {fields.text('version')} does not compare with 3.1's")
    verdict, gflops = _verdict(fields)
    is_rated = verdict is Verdict.VALID
    began = _date(fields.text(BEGAN))
    return Report(
        file=file,
        label=fields.text("Provenance::Label"),
        program=_program(fields),
        hardware=fields.text("Provenance::GPU model") or fields.text("Provenance::CPU model"),
        began=began or _date(Path(file).name),
        began_in_utc=began is not None,
        nodes=fields.count("Provenance::Nodes"),
        ranks=ranks,
        threads=fields.count("Machine Summary::Threads per processes"),
        box=_box(fields),
        verdict=verdict,
        rating=gflops if is_rated else None,
        other_gflops=None if is_rated else gflops,
        failure=_failure(fields),
        ended_early_by=fields.text("Implementation::Ended early by"),
        warnings=[
            text for key in fields if key.endswith("::Warning") for text in fields.texts(key)
        ],
        iterations=fields.count("Iteration Count Information::Optimized CG iterations per set"),
        seconds=fields.number("Benchmark Time Summary::Total")
        or fields.number("So far::Timed seconds"),
        preparation_seconds=_preparation_seconds(fields),
        kernel_seconds=_kernel_seconds(fields),
        kernel_gflops=_by_kernel(fields, "GFLOP/s Summary::Raw ") if is_rated else {},
        health=_health(fields),
        provenance=fields.section("Provenance"),
        series=series,
    )


def _verdict(fields: Fields) -> Tuple[Verdict, Optional[float]]:
    summary = fields.section("Final Summary")
    if _failure(fields) or any(value.startswith("INVALID") for value in summary.values()):
        return Verdict.INVALID, None
    for verdict, title, key in NOT_HPCG:
        if fields.title == title or key in summary:
            return verdict, fields.number(f"Final Summary::{key}")
    if not fields.texts(RATING):
        raise RefusalError("the report is cut short: it has no whole 'Final Summary'")
    rating = fields.number(RATING)
    if not rating:
        raise RefusalError(f"'{RATING}' is '{fields.text(RATING)}', which is no rating")
    return Verdict.VALID, rating


def _failure(fields: Fields) -> str:
    failed = [
        key.split("::")[0].split(" |")[0]  # The symmetry test's name goes on with a formula.
        for key in fields
        if key.endswith("::Result") and fields.text(key) == "FAILED"
    ]
    return fields.text("Final Summary::Failed check") or "; ".join(failed)


def _program(fields: Fields) -> str:
    ours, kernels = fields.text("Implementation::Program"), fields.text("Implementation::Kernels")
    if ours:
        return ours if kernels in ("", "tuned") else f"{ours} {kernels}"
    if fields.text("banner"):
        return fields.text("banner")
    if re.match(r"n\d", fields.title):
        return "Intel HPCG"
    is_reference = any("version of ComputeMG" in key for key in fields.section("Final Summary"))
    return f"HPCG {fields.text('version') or '3'}{' reference' if is_reference else ''}"


def _date(text: str) -> Optional[datetime]:
    match = DATE.search(text)
    try:
        return datetime.strptime("".join(match.groups()), "%Y%m%d%H%M%S") if match else None
    except ValueError:
        return None


def _box(fields: Fields) -> Optional[Tuple[int, ...]]:
    """From the global grid, because the ranks' boxes may differ."""
    sides = []
    for axis in "xyz":
        points = fields.count(f"Global Problem Dimensions::Global n{axis}")
        ranks = fields.count(f"Processor Dimensions::np{axis}")
        if not points or not ranks:
            return None
        sides.append(round(points / ranks))
    return tuple(sides)


def _preparation_seconds(fields: Fields) -> Optional[float]:
    """The rating charges each set with a tenth of the set-up and the optimisation."""
    setup = fields.number("Setup Information::Setup Time")
    optimisation = fields.number("Benchmark Time Summary::Optimization phase")
    in_all = fields.number("Iteration Count Information::Total number of reference iterations")
    per_set = fields.number("Iteration Count Information::Reference CG iterations per set")
    if setup is None or optimisation is None or not in_all or not per_set:
        return None
    return in_all / per_set * (setup + optimisation) / 10


def _by_kernel(fields: Fields, prefix: str) -> Dict[str, float]:
    figures = ((kernel, fields.number(prefix + kernel)) for kernel in KERNELS)
    return {kernel: value for kernel, value in figures if value is not None}


def _kernel_seconds(fields: Fields) -> Dict[str, float]:
    """Intel books the global sums apart; the others count them under DDOT."""
    seconds = _by_kernel(fields, "Benchmark Time Summary::")
    if "DDOT" in seconds:
        seconds["DDOT"] += fields.number("Benchmark Time Summary::ALL_reduce") or 0.0
    return seconds


def _health(fields: Fields) -> Health:
    speed = fields.text("Health::Speed")
    return Health(
        suspects=[line for line in fields.texts("Health::Suspect") if line != "none"],
        suspect_count=fields.count("Health::Suspect nodes"),
        unsteadiness=speed if speed.startswith(("drifted", "outliers")) else "",
    )
