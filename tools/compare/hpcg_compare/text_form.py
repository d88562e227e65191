"""Finds the reports in a text, which may be a job's whole output.

HPCG 3.1 writes `Section::Key=value`. HPCG 3.0, and the vendors' codes that grew from it, write
`Key: value` indented under `Section:`. They call that YAML, but its uneven indentation and
repeated keys are more than a YAML parser accepts.
"""

import re
from typing import Iterator, List, Tuple
from urllib.parse import unquote

from .fields import RANKS, RATING, Fields

# What Open MPI's --tag-output, Hydra's -prepend-rank and srun's --label put before each line.
LAUNCHER_TAG = re.compile(r"^(\[[^\]\s]*\]<std(out|err)>: ?|\[\d+\] | *\d+: )")
# Intel's title is the box, the ranks and the threads.
TITLE = re.compile(
    r"(HPCG-Benchmark|Matrix-Free-Stencil|Trial-Estimate|Unfinished-Run|n\d+-\d+p-\d+t)(\s|$)"
)
VERSION = re.compile(r"(?:\S+ )?version ?[=:] ?V?(\d\.\d)$")
NVIDIA_BANNER = re.compile(r"HPCG-NVIDIA \d\S*")
KEY_AND_VALUE = re.compile(r"([^=]*::[^=]*)=(.*)")
YAML_ENTRY = re.compile(r"(\s*)(.*?):(?:\s(.*))?$")


def reports_in(text: str) -> List[Fields]:
    *lines, unended = (LAUNCHER_TAG.sub("", line).rstrip() for line in text.split("\n"))
    # A file that stops inside the rating would give its first digits alone.
    if RATING.split("::")[1] not in unended:
        lines.append(unended)

    reports: List[Fields] = []
    coming = Fields()  # the lines that precede a report's first section
    for key, value in _entries(lines):
        if key == "title":
            coming.title = value
        elif key in ("version", "banner"):
            coming.add(key, value)
        else:
            if key == RANKS:
                reports.append(coming)
                coming = Fields()
            if reports:
                reports[-1].add(key, value)
    return reports


def _entries(lines: List[str]) -> Iterator[Tuple[str, str]]:
    section, section_indent = "", 0
    for line in lines:
        yield from _heading(line.lstrip())
        plain = KEY_AND_VALUE.match(line)
        if plain:
            yield _key(*plain.group(1).split("::")), unquote(plain.group(2).strip())
            continue
        nested = YAML_ENTRY.match(line)
        if nested:
            indent, name, value = len(nested.group(1)), nested.group(2), nested.group(3)
            if value is None and (indent <= section_indent or name == "Machine Summary"):
                section, section_indent = name, indent
            elif value is not None and indent > section_indent:
                yield _key(section, name), value.strip()


def _heading(line: str) -> Iterator[Tuple[str, str]]:
    for key, pattern, group in (
        ("title", TITLE, 1),
        ("version", VERSION, 1),
        ("banner", NVIDIA_BANNER, 0),
    ):
        match = pattern.match(line)
        if match:
            yield key, match.group(group)


def _key(*names: str) -> str:
    """Intel pads names with spaces, and HPCG 3.0 with underscores."""
    return "::".join(name.strip(" \t_") for name in names)
