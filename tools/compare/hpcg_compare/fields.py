"""A report's values by key, with the sections joined as in the text form: `Section::Key`."""

import math
from typing import Dict, Iterator, List, Optional

from .report import RefusalError

RANKS = "Machine Summary::Distributed Processes"
RATING = "Final Summary::HPCG result is VALID with a GFLOP/s rating of"


class Fields:
    def __init__(self, title: str = "") -> None:
        self.title = title
        self._values: Dict[str, List[str]] = {}

    def add(self, key: str, value: str) -> None:
        self._values.setdefault(key, []).append(value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def texts(self, key: str) -> List[str]:
        return self._values.get(key, [])

    def text(self, key: str) -> str:
        return next(iter(self.texts(key)), "")

    def section(self, name: str) -> Dict[str, str]:
        """The first value of each key in it."""
        prefix = name + "::"
        return {k[len(prefix) :]: self.text(k) for k in self._values if k.startswith(prefix)}

    def number(self, key: str) -> Optional[float]:
        """None if it is missing or, as in some failed runs, not finite."""
        text = self.text(key)
        try:
            value = float(text or "nan")
        except ValueError:
            raise RefusalError(f"'{key}' is '{text}', which is not a number") from None
        if value < 0:
            raise RefusalError(f"'{key}' is {text}, which is below zero")
        return value if math.isfinite(value) else None

    def count(self, key: str) -> Optional[int]:
        value = self.number(key)
        if value is not None and not value.is_integer():
            raise RefusalError(f"'{key}' is {self.text(key)}, which is not a whole number")
        return None if value is None else int(value)
