"""Writes made-up JSON reports of a cluster, in the form of `xhpcg --json`.

Usage: made_up.py FOLDER NODES...

There is a report for each node count, a day apart. In the last, where it has four nodes or more,
the second computes slowly, the third has a slow link, and the last sets slow down.
"""

import json
import math
import random
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Dict, List

Json = Dict[str, Any]

RANKS_PER_NODE, SIDE, SETS = 8, 192, 300


def make_nodes(count: int, is_sick: bool, noise: random.Random) -> List[Json]:
    nodes: List[Json] = [
        {
            "host": f"node{number}",
            "compute_ns_per_row": noise.gauss(17.0, 0.2),
            "stream_gbytes_per_second": noise.gauss(85.0, 1.0),
            "link_gbytes_per_second": noise.gauss(11.0, 0.3) if count > 1 else None,
            "suspect": None,
        }
        for number in range(1, count + 1)
    ]
    if is_sick:
        nodes[1].update(compute_ns_per_row=25.5, suspect="compute")
        nodes[2].update(link_gbytes_per_second=1.25, suspect="network")
    return nodes


def make_health(is_sick: bool) -> Json:
    if not is_sick:
        return {"Suspect": ["none"], "Suspect nodes": 0, "Speed": "steady"}
    return {
        "Suspect": ["node3: network, its links are slow", "node2: compute, its rows are slow"],
        "Suspect nodes": 2,
        "Speed": "outliers: the last sets were slow",
    }


def make_report(count: int, began: datetime, is_sick: bool, noise: random.Random) -> Json:
    ranks = RANKS_PER_NODE * count
    efficiency = (0.7 if is_sick else 1.0) * noise.gauss(1.0, 0.01) / (1 + 0.012 * math.log2(count))
    rating = 150.0 * count * efficiency
    seconds = {"MG": 1300 * efficiency, "SpMV": 300 * efficiency, "WAXPBY": 70 * efficiency}
    return {
        "version": "3.1",
        "Machine Summary": {"Distributed Processes": ranks, "Threads per processes": 16},
        "Global Problem Dimensions": {
            "Global nx": SIDE * ranks,
            "Global ny": SIDE,
            "Global nz": SIDE,
        },
        "Processor Dimensions": {"npx": ranks, "npy": 1, "npz": 1},
        "Setup Information": {"Setup Time": 0.8},
        "Iteration Count Information": {
            "Result": "PASSED",
            "Reference CG iterations per set": 50,
            "Optimized CG iterations per set": 51,
            "Total number of reference iterations": 50 * SETS,
        },
        "Benchmark Time Summary": {
            "Optimization phase": 0.9,
            **seconds,
            "DDOT": 1802 - sum(seconds.values()),
            "Total": 1802,
        },
        "GFLOP/s Summary": {"Raw MG": 1.1 * rating, "Raw SpMV": 0.9 * rating},
        "Health": make_health(is_sick),
        "Provenance": {
            "Timed sets began (UTC)": f"{began:%Y-%m-%dT%H:%M:%S}.000Z",
            "CPU model": "Made-up CPU",
            "Nodes": count,
        },
        "Implementation": {"Program": "swift-hpcg", "Kernels": "tuned"},
        "Final Summary": {"HPCG result is VALID with a GFLOP/s rating of": rating},
    }


def make_run(count: int, day: int, is_sick: bool) -> Json:
    noise = random.Random(day)
    slowed = [is_sick and number >= 0.9 * SETS for number in range(SETS)]
    return {
        "title": "HPCG-Benchmark",
        "report": make_report(count, datetime(2026, 3, 1) + timedelta(day), is_sick, noise),
        "sets": [
            {"seconds": noise.gauss(7.5 if is_slow else 6.0, 0.03), "outlier": is_slow}
            for is_slow in slowed
        ],
        "residuals": {
            "reference": [(1 + step) ** -1.50 * 0.9 ** (step / count) for step in range(51)],
            "optimized": [(1 + step) ** -1.49 * 0.9 ** (step / count) for step in range(52)],
        },
        "nodes": make_nodes(count, is_sick, noise),
    }


def main() -> None:
    folder, counts = Path(sys.argv[1]), [int(word) for word in sys.argv[2:]]
    folder.mkdir(exist_ok=True)
    for day, count in enumerate(counts, 1):
        run = make_run(count, day, is_sick=day == len(counts) and count >= 4)
        (folder / f"{day:03}.json").write_text(json.dumps(run))


main()
