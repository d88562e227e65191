#!/usr/bin/env bash
# Sorting nodes by a trait, with ranks that stand for nodes.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

# expect_cohorts 'TRAIT:NODES...' TRAIT...
expect_cohorts() {
    expect_status 0 launch $(($# - 1)) 1 "$BUILD/testing/cohorts/sort" "${@:2}"
    [[ $(cut -d : -f 1,2 out.txt | xargs) == "$1" ]] || fail "$(cat out.txt)"
}

test_nearly_equal_sizes_are_alike_and_few_hosts_are_named() {
    expect_cohorts '96:1 128:5' - 96 128 127 128.5 128 128
    expect_match '^128:5:[^ ]+, [^ ]+, [^ ]+ and 2 more nodes$' out.txt
}

test_the_last_cohort_takes_all_other_nodes() {
    expect_cohorts 'a:2 b:1 c:1 d:1 e:2' a b c a d e f
    expect_match '^e:2:[^ ]+ and [^ ]+$' out.txt
}

run_tests
