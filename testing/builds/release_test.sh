#!/usr/bin/env bash
# The real program, from the tarball to an installed copy, driven as the usual tools drive HPCG.
# shellcheck source=testing/builds/common.sh disable=SC2016
source "$(dirname "$0")/common.sh"

unpack_release() {
    expect_status 0 make -C "$ROOT" dist DIST="$PWD/release.tar.gz"
    tar --extract --file=release.tar.gz
    mv "$(make -sC "$ROOT" print-RELEASE)" release
}

test_the_tarball_holds_every_tracked_file_and_no_product() {
    git -C "$ROOT" ls-files --error-unmatch Makefile >/dev/null || skip "this is not a git checkout"
    unpack_release
    git -C "$ROOT" ls-files | while read -r file; do
        [[ -e release/$file || ! -e $ROOT/$file ]] || fail "the tarball lacks $file"
    done
    [[ ! -e release/build && ! -e release/bin/xhpcg && ! -e release/.git ]]
}

# EasyBuild's steps, with a site's C++ flags; then the copy that it installs must stand alone.
test_a_cxx_build_from_the_tarball_runs_when_installed() {
    unpack_release
    mkdir release/obj
    (cd release/obj && ../configure MPI_GCC_OMP)
    expect_status 0 make -C release/obj -j "$(nproc)" all install PREFIX="$PWD/prefix" CUDA=no \
        CXX=mpicxx CXXFLAGS='$(HPCG_DEFS) -O1 -std=c++11 -ffast-math -fopenmp -DMPICH_IGNORE_CXX_SEEK'
    cmp release/obj/bin/hpcg.dat "$ROOT/hpcg.dat"
    rm -r release
    nm prefix/bin/xhpcg >symbols.txt
    expect_no_match set_fast_math symbols.txt

    cd prefix/bin
    sed -i '3s/.*/16 16 16/; 4s/.*/0/' hpcg.dat
    expect_status 0 launch 2 2 ./xhpcg
    expect_equal "$(report_value 'Global Problem Dimensions::Global nx')" 32
    expect_equal "$(echo hpcg*txt | wc -w)" 1
    expect_match 'Scaled Residual \[[0-9.e-]+\]' hpcg*txt
}

test_what_the_reframe_check_of_cscs_looks_for() {
    expect_status 0 launch 2 1 "$XHPCG" --nx=16 --ny=16 --nz=16 -t2 --device=cpu
    expect_equal "$(grep -c PASSED HPCG-Benchmark*.txt)" 4
    expect_no_match 'invalid because the ratio' out.txt
}

test_a_gpu_newer_than_the_toolkit_gets_ptx() {
    need nvcc
    expect_status 0 make -nC "$ROOT" arch= BUILD="$PWD/objects" CUDA=yes "$PWD/objects/cuda/device.o"
    expect_match 'code=compute_[0-9]+' out.txt
}

test_make_run_takes_every_core() {
    mkdir bin
    ln -s "$XHPCG" bin/xhpcg
    cd bin
    expect_valid_run env -u OMP_NUM_THREADS "$ROOT/make/run.sh" . yes --device=cpu
    local ranks threads cores
    ranks=$(report_value 'Machine Summary::Distributed Processes')
    threads=$(report_value 'Machine Summary::Threads per processes')
    cores=$(lscpu --parse=CORE | grep -v '^#' | sort -u | wc -l)
    # A container may allow fewer cores than the machine has; two hardware threads may share one.
    ((ranks * threads <= $(nproc)))
    ((ranks * threads >= cores || 2 * ranks * threads >= $(nproc)))
}

test_the_slurm_examples_give_xhpcg_options_that_it_takes() {
    mkdir path
    printf '#!/bin/sh\nwhile [ "${1#--}" != "$1" ]; do shift; done\nexec "$@" --device=cpu\n' >path/srun
    chmod +x path/srun
    export PATH=$PWD/path:$PATH SLURM_CPUS_ON_NODE=8 SLURM_NTASKS_PER_NODE=2
    for example in "$ROOT"/packaging/slurm/*.sbatch; do expect_valid_run bash "$example"; done
}

run_tests
