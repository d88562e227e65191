#!/usr/bin/env bash
# Every kernel set that keeps the natural order must reproduce the official code's residuals.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/lib.sh"

# agree EXPECTED FOUND: the grid and the counts exactly; the norm and the residuals to iteration 10
# within 1e-9; the 50th within 1e-4 or, where rounding dominates it, within a factor of 2.
# The 16^3 box gets down to 1e-41, where the order of a dot product's additions alone moves the figure
# between 2e-42 and 4e-41. That one is held to a factor of 30.
agree() {
    awk -v expected="$1" -v found="$2" 'BEGIN {
        if (split(expected, e) != 8 || split(found, f) != 8 || found ~ /nan|inf/) exit 1
        for (i = 1; i <= 3; i++) if (e[i] != f[i]) exit 1
        for (i = 4; i <= 7; i++) if ((f[i] / e[i] - 1) ^ 2 > 1e-18) exit 1
        ratio = f[8] / e[8]
        factor = e[8] > 1e-12 ? 1.0001 : e[8] > 1e-40 ? 2 : 30
        exit ratio > factor || ratio < 1 / factor
    }'
}

# expect_golden_residuals MOST_ROWS OPTION...
expect_golden_residuals() {
    local most_rows=$1 ranks arguments expected found rows checked=0
    shift
    while IFS=$'\t' read -r ranks arguments expected; do
        read -r _ rows _ <<<"$expected"
        ((rows <= most_rows)) || continue
        read -ra arguments <<<"$arguments"
        found=$(launch "$ranks" $((ranks == 1 ? 2 : 1)) "$BUILD/testing/golden/residuals" "${arguments[@]}" "$@")
        agree "$expected" "$found" || fail "$ranks ranks, ${arguments[*]}: expected $expected, found $found"
        checked=$((checked + 1))
    done < <(tail -n +2 "$ROOT/testing/data/residuals.tsv")
    ((checked >= 11)) || fail "only $checked rows were checked"
}

readonly ALL_ROWS=5000000 SMALL_ROWS=600000

test_reference_kernels() { expect_golden_residuals "$ALL_ROWS" --kernels=reference; }
test_level_smoother() { expect_golden_residuals "$ALL_ROWS" --smoother=level; }
test_strict_level_smoother() { expect_golden_residuals "$SMALL_ROWS" --kernels=strict --smoother=level; }
test_matrix_free_kernels() { expect_golden_residuals "$SMALL_ROWS" --kernels=stencil; }

test_another_order_is_noticed() {
    if (expect_golden_residuals "$SMALL_ROWS" --smoother=color) 2>error.txt; then fail "it passed"; fi
    expect_match 'expected 1x1x1' error.txt
}

run_tests
