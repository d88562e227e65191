#!/usr/bin/env bash
# Whole runs on the host shim's GPUs.
# shellcheck source=testing/cuda/common.sh
source "$(dirname "$0")/common.sh"

readonly ON_SHIM=$BUILD/testing/cuda/shim/xhpcg

test_one_rank() {
    run_each_method "$ON_SHIM" env
}

test_two_ranks() {
    need_ranks "$ON_SHIM"
    SHIM_GPUS=2 run_each_method "$ON_SHIM" launch 2 1
}

test_naming_an_instruction_set_keeps_auto_on_the_cpu() {
    expect_status 0 "$ON_SHIM" 16 16 16 --isa="$([[ $(uname -m) == aarch64 ]] && echo neon || echo baseline)"
    expect_match 'Device +CPU' out.txt
}

test_sets_repeat_exactly() {
    run_on_shim "$ON_SHIM" 16 16 16 1
    (($(report_value 'Implementation::Timed sets') > 1)) || skip "one set took the whole second"
    [[ $(report_value 'Reproducibility Information::Scaled residual variance') == 0 ]]
}

test_ranks_share_a_gpu_only_when_told() {
    need_ranks "$ON_SHIM"
    expect_status 0 launch 2 1 "$ON_SHIM" 16 16 16 --dry-run
    expect_match 'Device=CPU' out.txt
    run_on_shim launch 2 1 "$ON_SHIM" 24 16 16 --device=gpu --halos=host
}

test_each_rank_takes_its_own_gpu() {
    need_ranks "$ON_SHIM"
    SHIM_GPUS=2 expect_status 0 launch 2 1 "$ON_SHIM" 16 16 16 --dry-run
    expect_match 'fff0:01:00.0' out.txt
    expect_match 'fff0:02:00.0' out.txt
}

test_mig_slices_of_one_card_are_separate_gpus() {
    need_ranks "$ON_SHIM"
    SHIM_GPUS=2 SHIM_MIG=1 expect_status 0 launch 2 1 "$ON_SHIM" 16 16 16 --dry-run
    expect_match 'GPU 0 at fff0:01:00.0' out.txt
    expect_match 'GPU 1 at fff0:01:00.0' out.txt
}

test_too_little_memory_is_refused_with_a_box_that_fits() {
    export SHIM_MEMORY_MB=12
    expect_status 2 "$ON_SHIM" 32 32 32
    expect_match 'on a GPU that has' err.txt
    local box
    read -ra box < <(tr -s '\n ' ' ' <err.txt | grep -Eo -- '--nx=[0-9]+ --ny=[0-9]+ --nz=[0-9]+')
    run_on_shim "$ON_SHIM" "${box[@]}"
}

test_a_gpu_without_a_kernel_image_is_refused() {
    SHIM_NO_IMAGE=1 expect_status 2 "$ON_SHIM" 16 16 16 --device=gpu
    expect_match 'cannot be started: no kernel image' err.txt
}

run_tests
