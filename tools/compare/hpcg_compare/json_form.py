"""Reads what `xhpcg --json` writes."""

import json
import math
from typing import Any, List, Mapping, Optional, Tuple, Type, TypeVar

from .fields import Fields
from .report import CAUSES, Node, RefusalError, Series, TimedSet

Member = TypeVar("Member")

NODE_KEYS = {
    "compute": "compute_ns_per_row",
    "memory": "stream_gbytes_per_second",
    "network": "link_gbytes_per_second",
}
JSON_NAMES = {dict: "an object", list: "an array", str: "a string", bool: "true or false"}


def report_in(text: str) -> Tuple[Fields, Series]:
    try:
        document = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"not an HPCG report: its JSON is broken: {error}") from None
    fields = Fields(_member(document, "title", str))
    for name, value in _member(document, "report", dict).items():
        _flatten(fields, name, value)

    residuals = _member(document, "residuals", dict)
    return fields, Series(
        sets=[_timed_set(entry) for entry in _member(document, "sets", list)],
        reference_residuals=_history(residuals, "reference"),
        optimized_residuals=_history(residuals, "optimized"),
        nodes=[_node(entry) for entry in _member(document, "nodes", list)],
    )


def _flatten(fields: Fields, key: str, value: object) -> None:
    if isinstance(value, dict):
        for name, inner in value.items():
            _flatten(fields, f"{key}::{name}", inner)
    elif isinstance(value, list):
        for inner in value:
            _flatten(fields, key, inner)
    elif isinstance(value, float) and value.is_integer():
        fields.add(key, f"{value:.0f}")
    else:
        fields.add(key, "" if value is None else str(value))


def _member(parent: object, name: str, kind: Type[Member]) -> Member:
    """Empty or false if it is missing or null."""
    if not isinstance(parent, dict):
        raise RefusalError(f"what should hold '{name}' is not a JSON object")
    value = parent.get(name)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise RefusalError(f"'{name}' is not {JSON_NAMES[kind]}")
    return value


def _positive(value: object, name: str) -> Optional[float]:
    if value is None:
        return None
    if not isinstance(value, float):
        raise RefusalError(f"'{name}' holds {json.dumps(value)[:40]}, which is not a number")
    return value if 0 < value < math.inf else None


def _history(residuals: Mapping[str, object], name: str) -> List[Optional[float]]:
    return [_positive(value, name) for value in _member(residuals, name, list)]


def _timed_set(entry: Any) -> TimedSet:
    is_outlier = _member(entry, "outlier", bool)
    seconds = _positive(entry.get("seconds"), "seconds")
    if seconds is None:
        raise RefusalError("a set has no 'seconds' above zero")
    return TimedSet(seconds, is_outlier)


def _node(entry: Any) -> Node:
    host, suspect = _member(entry, "host", str), _member(entry, "suspect", str)
    if suspect and suspect not in CAUSES:
        raise RefusalError(f"a node's 'suspect' is '{suspect}', not one of {', '.join(CAUSES)}")
    figures = {cause: _positive(entry.get(key), key) for cause, key in NODE_KEYS.items()}
    return Node(host, figures, suspect)
