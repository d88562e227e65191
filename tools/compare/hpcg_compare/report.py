"""What a report says, whichever program wrote it. None or "" stands for what it does not say."""

from datetime import datetime
from enum import Enum
from typing import Mapping, NamedTuple, Optional, Sequence, Tuple

OFFICIAL_SECONDS = 1800
CAUSES = ("compute", "memory", "network")


class RefusalError(Exception):
    """Input that cannot be used. The message is for the user."""


class Verdict(Enum):
    """Only a VALID run has an HPCG rating."""

    VALID = "VALID"
    INVALID = "INVALID"
    MATRIX_FREE = "matrix-free"
    ESTIMATE = "estimate"
    UNFINISHED = "unfinished"


class Node(NamedTuple):
    host: str
    figures: Mapping[str, Optional[float]]  # by cause: ns a row, GB/s a rank, GB/s a link
    suspect: str  # one of CAUSES


class TimedSet(NamedTuple):
    seconds: float
    is_outlier: bool


class Series(NamedTuple):
    """The figures that only JSON holds."""

    sets: Sequence[TimedSet] = ()
    reference_residuals: Sequence[Optional[float]] = ()
    optimized_residuals: Sequence[Optional[float]] = ()
    nodes: Sequence[Node] = ()


class Health(NamedTuple):
    suspects: Sequence[str]  # the worst few, each "HOST: CAUSE, evidence"
    suspect_count: Optional[int]
    unsteadiness: str


class Report(NamedTuple):
    file: str
    label: str
    program: str
    hardware: str
    began: Optional[datetime]
    began_in_utc: bool  # or else in the unknown zone of the file's name

    nodes: Optional[int]
    ranks: int
    threads: Optional[int]
    box: Optional[Tuple[int, ...]]  # the mean over the ranks

    verdict: Verdict
    rating: Optional[float]  # GFLOP/s, only if the verdict is VALID
    other_gflops: Optional[float]  # what a run outside HPCG's rules gives instead
    failure: str
    ended_early_by: str
    warnings: Sequence[str]

    iterations: Optional[int]
    seconds: Optional[float]
    preparation_seconds: Optional[float]  # the part of set-up and optimisation that is charged
    kernel_seconds: Mapping[str, float]
    kernel_gflops: Mapping[str, float]  # empty without a rating

    health: Health
    provenance: Mapping[str, str]
    series: Series
