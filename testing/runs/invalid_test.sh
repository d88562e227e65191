#!/usr/bin/env bash
# Each check can fail: a planted fault ends INVALID, with status 1 and no rating.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# expect_caught FAULT REASON FAILED_SECTION...
expect_caught() {
    local section
    FAULT=$1 expect_status 1 launch 2 1 "$FAULTY_XHPCG" -n16 --json
    for section in "${@:3}"; do expect_match "^$section.*::Result=FAILED$" HPCG-*.txt; done
    grep '^Final Summary::' HPCG-*.txt >summary
    expect_count 3 . summary
    [[ $(head -n 1 summary) == 'Final Summary::HPCG result is=INVALID.' ]]
    expect_match "^Final Summary::Failed check=.*$2" summary
    [[ $(tail -n 1 HPCG-*.txt) == *'=You may NOT submit these results for consideration.' ]]
    expect_match '^HPCG result is INVALID' out.txt
    expect_no_match 'rating' out.txt
    python3 -c 'import json, sys; json.load(sys.stdin, parse_constant=sys.exit)' <HPCG-*.json
}

test_no_fault() {
    expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n16
    expect_valid
}

test_asymmetric_smoother() {
    expect_caught asymmetric-smoother 'MG departs from symmetry' 'Departure from Symmetry'
}

test_wrong_entry() {
    expect_caught wrong-entry 'misses the right-hand side' 'Departure from Symmetry'
    expect_count 3 PASSED HPCG-*.txt
}

test_wrong_coarse_matrices() {
    FAULT=wrong-coarse-matrices expect_status 1 launch 2 1 "$FAULTY_XHPCG" -n16
    expect_match 'rank 1 failed: .*wrong on level 1: row 8 has the value -0.5 in entry 0' err.txt
    cat ./*.txt >everything
    expect_no_match 'VALID|rating' everything
}

test_any_wrong_number_in_the_problem() {
    local device
    for device in cpu gpu; do
        expect_status 0 launch 2 2 "$BUILD/testing/faults/wrong_problem" "$device"
        expect_match '^Caught 225 faults on ' out.txt
    done
}

test_nan() {
    expect_caught nan nan Spectral Departure Iteration Reproducibility
}

test_stale_halo() {
    expect_caught stale-halo 'SpMV departs from symmetry' 'Departure from Symmetry'
}

test_prolongation_that_does_nothing() {
    expect_caught idle-prolongation 'does not use all 4 levels' 'Departure from Symmetry'
}

test_diagonal_that_cannot_be_replaced() {
    expect_caught unscaled-diagonal 'CG must reach 1e-12' Spectral
    expect_count 3 PASSED HPCG-*.txt
}

test_solution_that_is_never_updated() {
    expect_caught lost-solution 'true residual' 'Iteration Count'
    expect_count 3 PASSED HPCG-*.txt
}

test_replay_that_does_nothing() {
    expect_caught idle-replay 'set 0 ended at a residual of 1,' Reproducibility
    expect_count 3 PASSED HPCG-*.txt
}

# The build turns fast math off again, but a site may build in its own way.
test_the_checks_see_a_nan_under_fast_math() {
    local compiler
    cat >nan.c <<'C'
#include "benchmark/checks.c"
#include <stdlib.h>
int main(int argc, char **argv) { return is_within(atof(argv[argc - 1]), 1.0); }
C
    for compiler in $(command -v cc clang); do
        "$compiler" -Ofast -I "$ROOT/src" nan.c -o nan
        expect_status 0 ./nan nan
        expect_status 1 ./nan 0.5
    done
}

test_a_failed_run_does_not_use_up_its_time() {
    FAULT=wrong-entry expect_status 1 "$FAULTY_XHPCG" -n16 --rt=1800
    expect_value 'Implementation::Timed sets' 1
}

test_a_failed_matrix_free_run_is_no_hpcg_result_either() {
    FAULT=unscaled-diagonal expect_status 1 "$FAULTY_XHPCG" -n16 --kernels=stencil
    expect_match '^Final Summary::Matrix-free result is=INVALID' Matrix-Free-*.txt
    expect_no_match 'HPCG result|equivalent' Matrix-Free-*.txt
}

run_tests
