"""Prints each include, in the checkout that is the working directory, that runs the wrong way."""

import graphlib
import os
import re
import sys
from pathlib import Path

# A layer includes only itself and those before it. Those in one list stand side by side.
LAYERS = [
    ["src/base"],
    ["src/machine"],
    ["src/placement"],
    ["src/device"],
    ["src/problem"],
    ["src/ordering"],
    ["src/solver"],
    ["src/reference"],
    ["src/cpu", "cuda"],
    ["include"],
    ["src/library"],
    ["src/config"],
    ["src/benchmark"],
    ["src/report"],
    ["src/commands"],
    ["src/main.c"],
]
HEIGHT = {layer: height for height, layers in enumerate(LAYERS) for layer in layers}
# Within a device, each kind of kernels keeps to itself.
KINDS = {"sparse", "stencil"}
SEARCHED = [Path(folder) for folder in ("src", "cuda", "include", "testing")]


def layer_of(file):
    return next((layer for layer in HEIGHT if file.is_relative_to(layer)), None)


def included_by(file):
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE):
        places = (Path(os.path.normpath(folder / name)) for folder in [file.parent, *SEARCHED])
        yield from [place for place in places if place.is_file()][:1]


def may_include(file, header):
    own, other = layer_of(file), layer_of(header)
    if own == other:
        return len(KINDS & {*file.parts, *header.parts}) < 2
    return other is not None and HEIGHT[other] < HEIGHT[own]


def faults(includes):
    for file, headers in includes.items():
        if layer_of(file) is None:
            yield f"{file} is in no layer"
            continue
        yield from (f"{file} includes {each}" for each in headers if not may_include(file, each))
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        yield "a cycle: " + " ".join(map(str, error.args[1]))


files = [file for folder in SEARCHED[:-1] for file in sorted(folder.rglob("*.[ch]*"))]
sys.exit("\n".join(faults({file: list(included_by(file)) for file in files})) or None)
