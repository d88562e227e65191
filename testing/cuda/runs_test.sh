#!/usr/bin/env bash
# Whole runs on the host shim's GPUs, and the real program where there is no driver.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

readonly ON_SHIM=$BUILD/testing/cuda/shim/xhpcg
readonly SANITIZED_ON_SHIM=$BUILD/sanitized/testing/cuda/shim/xhpcg
readonly SUCCESS='result is VALID|Matrix-free equivalent'
export OMP_NUM_THREADS=1

need_ranks() {
    need mpirun
    ldd "$ON_SHIM" | grep -q libmpi || skip "this build has no MPI"
}

# expect_valid COMMAND...
expect_valid() {
    rm -f ./*.txt
    expect_status 0 "$@"
    expect_match "$SUCCESS" out.txt
    expect_match 'Device +Host shim' out.txt
}

# expect_each_method_valid LAUNCHER...
expect_each_method_valid() {
    local method
    for method in --smoother={level,block,color} --kernels={strict,stencil}; do
        expect_valid "$@" "$ON_SHIM" 16 16 16 "$method"
    done
}

test_one_rank() {
    expect_each_method_valid env
}

test_two_ranks() {
    need_ranks
    SHIM_GPUS=2 expect_each_method_valid launch 2 1
}

test_eight_ranks() {
    need_ranks
    SHIM_GPUS=8 expect_each_method_valid launch 8 1
}

test_naming_an_instruction_set_keeps_auto_on_the_cpu() {
    expect_status 0 "$ON_SHIM" 16 16 16 --isa="$([[ $(uname -m) == aarch64 ]] && echo neon || echo baseline)"
    expect_match 'Device +CPU' out.txt
}

test_sets_repeat_exactly() {
    expect_valid "$ON_SHIM" 16 16 16 1
    (($(report_value 'Implementation::Timed sets') > 1)) || skip "one set took the whole second"
    [[ $(report_value 'Reproducibility Information::Scaled residual variance') == 0 ]]
}

test_ranks_share_a_gpu_only_when_told() {
    need_ranks
    expect_status 0 launch 2 1 "$ON_SHIM" 16 16 16 --dry-run
    expect_match 'Device=CPU' out.txt
    expect_valid launch 2 1 "$SANITIZED_ON_SHIM" 24 16 16 --device=gpu
}

test_each_rank_takes_its_own_gpu() {
    need_ranks
    SHIM_GPUS=2 expect_status 0 launch 2 1 "$ON_SHIM" 16 16 16 --dry-run
    expect_match 'fff0:01:00.0' out.txt
    expect_match 'fff0:02:00.0' out.txt
}

test_too_little_memory_is_refused_with_a_box_that_fits() {
    export SHIM_MEMORY_MB=12
    expect_status 2 "$ON_SHIM" 32 32 32
    expect_match 'on a GPU that has' err.txt
    local box
    read -ra box < <(tr -s '\n ' ' ' <err.txt | grep -Eo -- '--nx=[0-9]+ --ny=[0-9]+ --nz=[0-9]+')
    expect_valid "$ON_SHIM" "${box[@]}"
}

test_a_gpu_without_a_kernel_image_is_refused() {
    SHIM_NO_IMAGE=1 expect_status 2 "$ON_SHIM" 16 16 16 --device=gpu
    expect_match 'cannot be started: no kernel image' err.txt
}

# status_without KERNELS NUMBER: how a run ends when that kernel does nothing.
status_without() {
    local status=0
    SHIM_SKIP=$2 timeout 120 "$ON_SHIM" 24 16 16 --kernels="$1" >>skipped.log 2>&1 || status=$?
    echo "status $status: $(sed -n "$2p" "$1.trace")"
}

# Skips each kernel in turn. Two are spared: every column of so small a box is near a base of 0.
test_a_kernel_that_does_nothing_is_never_valid() {
    local kernels
    ulimit -c 0
    export ON_SHIM
    export -f status_without
    printf '%s\n' WriteBases FindWideSlices >tried
    for kernels in tuned strict stencil; do
        SHIM_TRACE=$kernels.trace expect_valid "$ON_SHIM" 24 16 16 --kernels=$kernels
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
    for program in tune cusparse; do
        expect_status 1 "$BUILD/testing/cuda/$program" 16
        expect_match 'No NVIDIA driver' err.txt
    done
}

run_tests
