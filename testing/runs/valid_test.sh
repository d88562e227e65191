#!/usr/bin/env bash
# Every smoother and kernel set gives a valid, repeatable run on any layout.
# shellcheck source=testing/runs/valid.sh
source "$(dirname "$0")/valid.sh"

test_each_smoother() { each_smoother_on 1x1 1x2 1x5 2x1 2x2 3x1; }

test_a_smoother_for_each_level() {
    three_sets 2 2 24 16 40 --smoother=level,block,color,block --block-size=8 --colors=5
    [[ $(grep -F ::Smoother= HPCG-*.txt | cut -d = -f 2 | xargs) == 'level block color block' ]]
}

test_strict_kernels_leave_five_techniques_out() {
    three_sets 2 2 -n16 --kernels=strict
    expect_count 5 '^Implementation::Techniques::(Backward|Residual|Dot|A 16).*=no$' HPCG-*.txt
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

test_runs_are_clean_under_the_sanitizers() {
    local options
    for options in '--smoother=level,block,color,auto --json' --kernels={strict,reference,stencil} \
        --tune '--dry-run --ranks=27 --quiet'; do
        # shellcheck disable=SC2086 # The options are to be split.
        expect_status 0 launch 2 2 "$XHPCG_SANITIZED" 16 24 16 $options
    done
}

run_tests
