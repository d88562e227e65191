"""Builds the tarball of `make dist`, runs it, and records the rating.

    reframe -c swift_hpcg.py -S tarball=swift-hpcg-1.1.0.tar.gz -S num_tasks=8 -r

The environment's C compiler must be an MPI wrapper.
"""

import shlex
from pathlib import Path

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.buildsystems import Make
from reframe.core.builtins import (
    performance_function,
    run_after,
    run_before,
    sanity_function,
    variable,
)
from reframe.core.deferrable import _DeferredExpression as Deferred


@rfm.simple_test
class SwiftHpcg(rfm.RegressionTest):
    descr = "HPCG 3.1, by swift-hpcg"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    build_system: Make = Make()
    sourcesdir = None
    executable = "bin/xhpcg"
    num_tasks = 2
    keep_files = ["HPCG-Benchmark*.txt", "hpcg*T*.txt"]

    tarball: str = variable(str)
    side: int = variable(int, value=104)
    seconds: int = variable(int, value=60)

    @run_after("init")
    def set_commands(self) -> None:
        tarball = shlex.quote(str(Path(self.tarball).resolve()))
        self.prebuild_cmds = [f"tar --extract --strip-components=1 --file={tarball}"]
        self.executable_opts = [str(self.side)] * 3 + [str(self.seconds)]

    @run_before("compile")
    def require_mpi(self) -> None:
        self.build_system.options = ["MPI=yes"]
        self.build_system.max_concurrency = 8

    def report(self) -> Deferred:
        return sn.getitem(sn.glob("HPCG-Benchmark*.txt"), 0)

    @sanity_function
    def is_valid(self) -> Deferred:
        ranks = sn.extractsingle(r"::Distributed Processes=(\d+)", self.report(), 1, int)
        return sn.all(
            [
                sn.assert_found(r"HPCG result is VALID", self.report()),
                sn.assert_eq(sn.count(sn.findall("PASSED", self.report())), 4),
                # A launcher from another MPI starts that many runs of one rank each.
                sn.assert_eq(ranks, self.num_tasks),
            ]
        )

    @performance_function("GFLOP/s")
    def rating(self) -> Deferred:
        return sn.extractsingle(r"VALID with a GFLOP/s rating of=(\S+)", self.report(), 1, float)
