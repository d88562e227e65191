#!/usr/bin/env bash
# Longer runs on the host shim's GPUs, and the real program where there is no driver.
# shellcheck source=testing/cuda/common.sh
source "$(dirname "$0")/common.sh"

readonly ON_SHIM=$BUILD/testing/cuda/shim/xhpcg
readonly SANITIZED_ON_SHIM=$BUILD/sanitized/testing/cuda/shim/xhpcg
readonly SUCCESS='result is VALID|Matrix-free equivalent'

test_eight_ranks() {
    need_ranks "$ON_SHIM"
    SHIM_GPUS=8 run_each_method "$ON_SHIM" launch 8 1
}

test_two_ranks_under_the_sanitizers() {
    need_ranks "$ON_SHIM"
    run_on_shim launch 2 1 "$SANITIZED_ON_SHIM" 24 16 16 --device=gpu
}

test_two_ranks_without_each_technique() {
    need_ranks "$ON_SHIM"
    local names
    for names in tiling zero-guess reused-sums injected-residual residual-from-sums fused-dots \
        short-indices injected-residual,residual-from-sums; do
        SHIM_GPUS=2 run_on_shim launch 2 1 "$ON_SHIM" 16 16 16 --without="$names"
    done
}

# status_without KERNELS NUMBER: how a run ends when that kernel does nothing.
status_without() {
    local status=0
    SHIM_SKIP=$2 timeout 120 "$ON_SHIM" 24 16 16 --kernels="$1" >>skipped.log 2>&1 || status=$?
    echo "status $status: $(sed -n "$2p" "$1.trace")"
}

# Skips each kernel in turn. Three are spared, since no result rests on them: one checks the rows'
# lengths, and without the others the colours only take other turns.
test_a_kernel_that_does_nothing_is_never_valid() {
    local kernels
    ulimit -c 0
    export ON_SHIM
    export -f status_without
    printf '%s\n' check_row_lengths CountTouches ColorsToTurns >tried
    for kernels in tuned strict stencil; do
        SHIM_TRACE=$kernels.trace run_on_shim "$ON_SHIM" 24 16 16 --kernels=$kernels
        grep -nvFf tried $kernels.trace | cut -d : -f 1 |
            xargs -n 1 -P "$(nproc)" bash -c 'status_without "$@"' - $kernels >>statuses
        cat $kernels.trace >>tried
    done
    expect_no_match '^status (0|124):' statuses
    expect_no_match "$SUCCESS" skipped.log
    (($(wc -l <statuses) >= 40)) || fail "the traces name too few kernels: $(cat statuses)"
}

need_cuda_without_driver() {
    [[ -x $BUILD/testing/cuda/gpu_check ]] || skip "this build has no CUDA"
    ! nvidia-smi >/dev/null 2>&1 || skip "this machine has a driver"
}

test_without_a_driver_auto_takes_the_cpu() {
    need_cuda_without_driver
    expect_status 0 "$XHPCG" 16 16 16
    expect_match 'Device +CPU' out.txt
    expect_match 'No NVIDIA driver' out.txt
}

test_without_a_driver_gpu_is_refused() {
    need_cuda_without_driver
    expect_status 2 "$XHPCG" 16 16 16 --device=gpu
    expect_match 'No NVIDIA driver' err.txt
    local program
    for program in "$BUILD/testing/cuda/tune" "$BUILD/testing/cuda/cusparse"; do
        expect_status 1 "$program" 16
        expect_match 'No NVIDIA driver' err.txt
    done
}

run_tests
