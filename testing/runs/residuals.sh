# shellcheck shell=bash
# Compares a program's residuals with the official code's.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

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

# expect_golden_residuals FEWEST_ROWS MOST_ROWS COUNT COMMAND...: on the COUNT cases of those sizes.
expect_golden_residuals() {
    local ranks arguments expected found rows checked=0
    while IFS=$'\t' read -r ranks arguments expected; do
        read -r _ rows _ <<<"$expected"
        (($1 <= rows && rows <= $2)) || continue
        read -ra arguments <<<"$arguments"
        found=$(launch "$ranks" $((ranks == 1 ? 2 : 1)) "$4" "${arguments[@]}" "${@:5}")
        agree "$expected" "$found" || fail "$ranks ranks, ${arguments[*]}: expected $expected, found $found"
        checked=$((checked + 1))
    done < <(tail -n +2 "$ROOT/testing/data/residuals.tsv")
    ((checked == $3)) || fail "$checked cases were checked, not $3"
}

on_small_cases() { expect_golden_residuals 0 100000 4 "$@"; }
on_middling_cases() { expect_golden_residuals 100001 600000 7 "$@"; }
on_large_cases() { expect_golden_residuals 600001 5000000 4 "$@"; }
