#!/usr/bin/env bash
# The GPU's kernels through the host shim, and what they ask of CUDA.
# shellcheck source=testing/cuda/common.sh
source "$(dirname "$0")/common.sh"

readonly PLAIN=$BUILD/testing/cuda/shim

test_kernels_match_the_host() {
    expect_checks_pass "$PLAIN/gpu_check" sparse techniques wide stencil coloring residuals graph arena memory
}

test_shim_catches_mistakes_and_sees_overlap() {
    expect_checks_pass "$PLAIN/shim_check"
}

# expect_counted NAME LEAST MOST
expect_counted() {
    local count
    count=$(sed -n "s/^$1=//p" out.txt)
    ((count >= $2 && count <= $3)) || fail "$1: '$count' is not from $2 to $3"
}

test_launches_allocations_and_waits_on_one_gpu() {
    expect_status 0 "$PLAIN/counts" 64
    expect_counted 'Set-up launches' 100 700
    expect_counted 'Set-up memsets' 1 100
    expect_counted 'Set-up allocations' 1 20
    expect_counted 'Set-up synchronisations' 1 80
    expect_counted 'Iteration launches in graphs' 100 330
    expect_counted 'Iteration launches outside graphs' 0 0
    expect_counted 'Iteration synchronisations' 0 0
    expect_counted 'Kernels loaded late' 0 0
}

# MPI needs the GPU's data for seven halos, r.z and p.q.
test_several_gpus_replay_graphs_and_wait_only_for_mpi() {
    need_ranks "$PLAIN/counts"
    expect_status 0 launch 2 1 "$PLAIN/counts" 16
    expect_counted 'Iteration launches outside graphs' 0 0
    expect_counted 'Iteration graphs' 10 15
    expect_counted 'Iteration synchronisations' 9 9
}

# steps_in FILE: the titles of the steps that on-gpu.sh began.
steps_in() {
    sed -En 's/^== (.*), at [0-9]+ s$/\1/p' "$1"
}

test_the_one_command_reports_failure() {
    SHIM=yes SHIM_GPUS=0 OUT=$PWD/results expect_status 1 "$ROOT/testing/cuda/on-gpu.sh" 16
    expect_match 'FAILED: GPU tests' out.txt
    expect_match 'FAILED: Rating of stencil' out.txt
}

test_the_one_command_outlives_a_failed_build() {
    mkdir tools
    ln -s "$(type -P false)" tools/make
    ln -s "$(type -P false)" tools/nvidia-smi
    ln -s "$(type -P false)" tools/compute-sanitizer
    PATH=$PWD/tools:$PATH BUILD=$PWD/nothing expect_status 1 "$ROOT/testing/cuda/on-gpu.sh" 16
    steps_in out.txt | paste -sd , >steps.txt
    expect_match '^Build,GPU tests,.*quarter.*memcheck.*,cuSPARSE$' steps.txt
}

run_tests
