#!/usr/bin/env bash
# --tune: its table, and the file that it writes.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

test_tune_writes_its_winner_and_keeps_old_files() {
    printf 'mine\nmine\n24 24 24 # a cube\n77\nlabel = rack 7\n' | tee hpcg.dat >original
    echo older >hpcg.dat.1
    expect_status 0 launch 2 1 "$XHPCG" --tune
    cmp original hpcg.dat.2
    [[ $(<hpcg.dat.1) == older ]]
    ! compgen -G 'HPCG-*' || fail "trials wrote a report"
    expect_match '^  24 x 24 x 24 +level,block,block,block +auto +auto +5. +[0-9.]+ +[0-9.]+%' out.txt
    expect_match '^  24 x 24 x 24 .* [0-9]+[KM] ' out.txt
    expect_true "$(grep -Eo '^  [0-9]+ x [0-9]+ x [0-9]+' out.txt | sort -u | wc -l) > 1"
    expect_no_match FAILED out.txt

    local nx ny nz smoother
    read -r nx _ ny _ nz smoother _ < <(grep -E '(best so far|stays)$' out.txt | tail -n 1)
    expect_match "^Best: $nx x $ny x $nz, smoother $smoother" out.txt
    [[ $(head -n 5 hpcg.dat) == "$(sed "s/24 24 24/$nx $ny $nz/" original)" ]]
    expect_match "^smoother = $smoother" hpcg.dat
    expect_status 0 launch 2 1 "$XHPCG" --rt=0
    expect_valid
}

test_tune_with_a_size_keeps_the_files_seconds_and_skips_repeats() {
    printf 'mine\nmine\n104 104 104\n1800\n' >hpcg.dat
    expect_status 0 "$XHPCG" --tune -n16 --smoother=color --without=tiling
    [[ $(head -n 4 hpcg.dat | xargs) == 'mine mine 16 16 16 1800' ]]
    expect_match '^without = tiling$' hpcg.dat
    expect_match '^  16 x 16 x 16 +color .*skipped: the same as an earlier one' out.txt
    expect_no_match '^Cache sizes' out.txt
}

test_tune_picks_no_settings_that_fail() {
    FAULT=asymmetric-smoother expect_status 1 "$FAULTY_XHPCG" -n16 --tune
    expect_match FAILED out.txt
    [[ $(find . -type f | sort | xargs) == './err.txt ./out.txt' ]]
}

run_tests
