#!/usr/bin/env bash
# Every smoother and kernel set gives a valid, repeatable run on any layout.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# three_sets RANKS THREADS OPTION...: by a clock that makes each last 700 s.
three_sets() {
    FAULT=long-sets expect_status 0 launch "$1" "$2" "$FAULTY_XHPCG" --rt=1800 "${@:3}"
    expect_valid
    expect_value 'Implementation::Timed sets' 3
    expect_value 'Machine Summary::Distributed Processes' "$1"
    expect_value 'Machine Summary::Threads per processes' "$2"
}

on_every_layout() {
    local ranks threads
    for ranks in 1 2 3 8; do
        for threads in 1 2 5; do
            three_sets $ranks $threads -n16 --smoother="$1"
            expect_count 4 "^Implementation::Level .::Smoother=$1$" HPCG-*.txt
            forget_run
        done
    done
}

test_level_smoother() { on_every_layout level; }
test_block_smoother() { on_every_layout block; }
test_color_smoother() { on_every_layout color; }

test_a_smoother_for_each_level() {
    three_sets 2 2 24 16 40 --smoother=level,block,color,block --block-size=8 --colors=5
    [[ $(grep -F ::Smoother= HPCG-*.txt | cut -d = -f 2 | xargs) == 'level block color block' ]]
}

test_strict_kernels_leave_four_techniques_out() {
    three_sets 2 2 -n16 --kernels=strict
    expect_count 4 '^Implementation::Techniques::(Backward|Residual|Dot|A 16).*=no$' HPCG-*.txt
}

test_a_box_that_is_no_power_of_two() {
    expect_status 0 "$XHPCG" 56 24 40
    expect_valid
    expect_value 'Linear System Information::Number of Nonzero Terms' $((166 * 70 * 118))
}

test_uneven_slabs() {
    three_sets 3 1 --nx=16 --ny=16 --npx=1 --npy=1 --npz=3 --pz=1 --zl=16 --zu=32
    expect_value 'Global Problem Dimensions::Global nz' 80
    expect_value 'Local Domain Dimensions::Lower ipz' '0 1'
    expect_value 'Local Domain Dimensions::Upper ipz' '0 2'
    expect_value 'Local Domain Dimensions::nz' '16 32'
}

test_64_threads() {
    expect_status 0 launch 1 64 "$XHPCG" -n16
    expect_valid
    expect_value 'Machine Summary::Threads per processes' 64
}

test_64_ranks() {
    expect_status 0 launch 64 1 "$XHPCG" -n16
    expect_valid
    expect_value 'Linear System Information::Number of Equations' $((64 ** 3))
}

test_runs_are_clean_under_the_sanitizers() {
    local options
    for options in '--smoother=level,block,color,auto --json' --kernels={strict,reference,stencil} \
        --tune '--dry-run --ranks=27 --quiet'; do
        # shellcheck disable=SC2086 # The options are to be split.
        expect_status 0 launch 2 2 "$XHPCG_SANITIZED" 16 24 16 $options
    done
}

run_tests
