#!/usr/bin/env bash
# Every kernel set that keeps the natural order must reproduce the official code's residuals.
# shellcheck source=testing/runs/residuals.sh
source "$(dirname "$0")/residuals.sh"

readonly SOLVE=$BUILD/testing/golden/residuals

test_reference_kernels() { on_small_cases "$SOLVE" --kernels=reference; }
test_level_smoother() { on_small_cases "$SOLVE" --smoother=level; }
test_strict_level_smoother() { on_small_cases "$SOLVE" --kernels=strict --smoother=level; }
test_matrix_free_kernels() { on_small_cases "$SOLVE" --kernels=stencil; }
test_the_library() { on_small_cases "$BUILD/testing/library/hpcg" --smoother=level; }

test_another_order_is_noticed() {
    if (on_small_cases "$SOLVE" --smoother=color) 2>error.txt; then fail "it passed"; fi
    expect_match 'expected 1x1x1' error.txt
}

run_tests
