#!/usr/bin/env bash
# The library, on matrices that are nothing like HPCG's.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/../runs/common.sh"

# expect_only_line REGEX RANKS THREADS PROGRAM
expect_only_line() {
    expect_status 0 launch "${@:2}"
    cat out.txt err.txt >printed
    expect_count 1 . printed
    expect_match "$1" printed
}

# expect_plain_loops RANKS THREADS
expect_plain_loops() {
    expect_only_line "matches plain loops on $1 ranks" "$@" "$BUILD/sanitized/testing/library/oracle"
}

test_plain_loops_on_1_rank() { expect_plain_loops 1 3; }
test_plain_loops_on_3_ranks() { expect_plain_loops 3 2; }
test_plain_loops_on_8_ranks() { expect_plain_loops 8 1; }

test_errors_reach_every_rank() {
    local ranks
    for ranks in 1 3; do
        expect_only_line '^[0-9]{2,} errors came back' "$ranks" 2 "$BUILD/sanitized/testing/library/errors"
    done
}

test_a_lack_of_memory_is_an_error() {
    expect_status 0 launch 2 1 "$BUILD/testing/library/scarcity"
    expect_count 2 '^Created after [1-9][0-9]* refusals' out.txt
}

run_tests
