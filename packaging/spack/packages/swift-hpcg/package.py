"""Builds the tarball of `make dist`.

In the folder that holds the tarball:

    spack repo add packaging/spack
    spack install --no-checksum swift-hpcg
"""

from pathlib import Path
from typing import List

from spack.package import *


class SwiftHpcg(MakefilePackage):
    """An independent implementation of the HPCG benchmark, for CPUs and NVIDIA GPUs."""

    url = f"file://{Path.cwd()}/swift-hpcg-1.1.0.tar.gz"
    manual_download = True

    version("1.1.0")

    variant("mpi", default=True, description="Run on several ranks")
    variant("openmp", default=True, description="Run several threads in a rank")
    variant("hwloc", default=True, description="Pin threads, and pick the nearest GPU")
    variant("jansson", default=True, description="Write the report as JSON too")
    variant("cuda", default=False, description="Run on NVIDIA GPUs")
    variant("plots", default=False, description="Let hpcg-compare write its page of plots")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("gmake@4:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3.6:", type=("build", "run"))
    depends_on("py-matplotlib", type="run", when="+plots")
    depends_on("mpi@3:", when="+mpi")
    depends_on("hwloc@2.1:", when="+hwloc")
    depends_on("jansson@2.7:", when="+jansson")
    depends_on("cuda@11.8:", when="+cuda")

    @property
    def build_targets(self) -> List[str]:
        spec = self.spec
        switches = [
            f"{name.upper()}={'yes' if spec.satisfies('+' + name) else 'no'}"
            for name in ("mpi", "openmp", "hwloc", "jansson", "cuda")
        ]
        compiler = spec["mpi"].mpicc if spec.satisfies("+mpi") else spack_cc
        return [f"CC={compiler}", *switches]

    @property
    def install_targets(self) -> List[str]:
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]
