#!/usr/bin/env bash
# Valid, repeatable runs on layouts of many more threads than a test machine has cores.
# shellcheck source=testing/runs/valid.sh
source "$(dirname "$0")/valid.sh"

test_each_smoother() { each_smoother_on 2x5 3x2 3x5 8x1 8x2 8x5; }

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

run_tests
