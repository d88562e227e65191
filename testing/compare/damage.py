"""Damages each report given, in many ways. It must then be read rightly or refused."""

import io
import json
import random
import sys
from pathlib import Path
from typing import Any, Iterator, List

from hpcg_compare.comparison import compare
from hpcg_compare.reading import read_reports
from hpcg_compare.report import RefusalError, Report
from hpcg_compare.spreadsheet import write_csv
from hpcg_compare.table import write_table

ODD_VALUES: List[Any] = [None, True, 0, -1, 0.5, 1e308, float("nan"), "", "x", [], [[]], {}]


def read(text: str) -> List[Report]:
    Path("damaged").write_text(text)
    try:
        reports = read_reports("damaged")
    except RefusalError as refusal:
        assert str(refusal).startswith("damaged: ")
        return []
    for write in (write_table, write_csv):
        write(compare(reports * 2), io.StringIO())
    return reports


def replaced(value: Any, choose: random.Random) -> Any:
    """A copy of a JSON value with one part of it odd."""
    if not value or not isinstance(value, (dict, list)) or choose.random() < 0.15:
        return choose.choice(ODD_VALUES)
    copy: Any = value.copy()
    key = choose.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = replaced(copy[key], choose)
    return copy


def garbled(text: str) -> Iterator[str]:
    choose = random.Random(1)
    lines = text.splitlines(keepends=True)
    for _ in range(100):
        if text.startswith("{"):
            yield json.dumps(replaced(json.loads(text), choose))
        else:
            number = choose.randrange(len(lines))
            line = lines[number].rstrip("0123456789.\n") + f"{choose.choice(ODD_VALUES)}\n"
            yield "".join([*lines[:number], line, *lines[number + 1 :]])


for path in sys.argv[1:]:
    whole = Path(path).read_text()
    (original,) = read(whole)
    rating_at = whole.index("rating of")
    for length in [*range(0, len(whole), len(whole) // 20), *range(rating_at, rating_at + 30)]:
        assert all(cut.rating == original.rating for cut in read(whole[:length])), (path, length)
    for variant in garbled(whole):
        read(variant)
