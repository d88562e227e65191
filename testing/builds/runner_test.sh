#!/usr/bin/env bash
# The test runner itself must notice each way in which a suite can go wrong.
# shellcheck source=testing/builds/common.sh
source "$(dirname "$0")/common.sh"

# with_suite LINE...: a miniature whose one test script has these lines.
with_suite() {
    copy_build_files
    mkdir -p tree/testing/{runs,unit}
    cp "$ROOT/testing/run" tree/testing
    cp "$ROOT/testing/runs/lib.sh" tree/testing/runs
    printf '%s\n' 'source testing/runs/lib.sh' "$@" >tree/testing/runs/one_test.sh
    export BUILD=build
}

test_results_are_counted_and_the_last_line_sums_them() {
    with_suite 'test_good() { true; }' 'test_bad() { false; true; }' 'test_not_now() { skip why; }' \
        run_tests
    expect_status 1 tree/testing/run
    expect_equal "$(tail -n 1 out.txt)" '1 passed, 1 failed, 1 skipped'
}

test_a_script_whose_tests_run_side_by_side_loses_no_result() {
    with_suite test_{a,b,c,d}'() { true; }' 'test_e() { false; true; }' 'SIDE_BY_SIDE=yes run_tests'
    expect_status 1 env --chdir=tree bash testing/runs/one_test.sh
    expect_count 4 '^ok - ' out.txt
    expect_count 1 '^not ok - test_e' out.txt
}

test_a_suite_that_dies_or_says_nothing_has_failed() {
    with_suite 'echo ok - first' 'exit 3'
    touch tree/testing/runs/silent_test.sh
    expect_status 1 tree/testing/run
    expect_equal "$(tail -n 1 out.txt)" '1 passed, 2 failed'
}

test_two_runs_with_one_tally_take_each_suite_once_and_sum_up_both() {
    with_suite 'echo ok - quick'
    echo 'echo not ok - slow' >tree/testing/runs/two_slow_test.sh
    export TALLY=$PWD/tally
    expect_status 0 make -sC tree test
    expect_equal "$(tail -n 1 out.txt)" '1 passed, 0 failed'
    expect_status 2 make -sC tree test-all
    expect_no_match one_test out.txt
    expect_equal "$(tail -n 1 out.txt)" '1 passed, 1 failed'
}

test_only_what_the_chosen_suites_run_is_built() {
    # shellcheck disable=SC2016
    with_suite '"$XHPCG" && echo ok - script'
    echo 'echo ok - nothing' >tree/testing/runs/idle_test.sh
    echo 'This is not C.' >tree/testing/unit/broken_test.c
    expect_status 0 tree/testing/run idle
    [[ ! -e tree/build ]]
    expect_status 0 env -u XHPCG tree/testing/run one_test
    [[ ! -e tree/build/sanitized ]]
    expect_status 1 tree/testing/run plain/unit/broken
    expect_equal "$(tail -n 1 out.txt)" '0 passed, 1 failed'
    expect_status 1 tree/testing/run no-such-suite
}

test_a_leak_fails_the_sanitized_unit_test_alone() {
    with_suite 'echo ok - script'
    printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' 'void *volatile kept;' \
        'int main(void) { for (int i = 0; i < 9; i++) kept = malloc(8); return puts("ok 1") < 0; }' \
        >tree/testing/unit/leak_test.c
    expect_status 1 tree/testing/run
    expect_match '^ok +plain/unit/leak_test' out.txt
    expect_match '^FAIL +sanitized/unit/leak_test' out.txt
}

SIDE_BY_SIDE=yes run_tests
