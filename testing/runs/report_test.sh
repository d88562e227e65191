#!/usr/bin/env bash
# The report, the log, the JSON and the screen.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

GOLDEN=$ROOT/testing/data/reference-report.txt

keys_of() {
    grep -v '^Implementation' "$1" | cut -d = -f 1
}

# The official code's run had two sets, of 64^3 points on each of two ranks.
test_the_official_codes_report() {
    FAULT=long-sets expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n64 --rt=1000 --kernels=reference
    diff <(keys_of "$GOLDEN") <(keys_of HPCG-*.txt)
    local exact='^(Machine|Global|Processor|Local|Linear|Multigrid|Spectral|Iteration|Repro|Floating)'
    diff <(grep -E "$exact" "$GOLDEN") <(grep -E "$exact" HPCG-*.txt)
}

test_own_section_comes_last_but_one_and_fools_no_parser() {
    FAULT=odd-host expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n16 --json
    expect_valid
    [[ $(cut -d : -f 1 HPCG-*.txt | tr -d = | uniq | tail -n 2 | xargs) == 'Implementation Final Summary' ]]
    grep '^Implementation' HPCG-*.txt >own
    expect_no_match 'PASSED|VALID' own
    keys_of "$GOLDEN" | tail -n +2 | awk -F :: '{ print $NF "=" }' >keys
    ! grep -Ff keys own || fail "Implementation repeats another section's key"
    expect_no_match 'Reference version' HPCG-*.txt
    expect_no_match '^Final Summary' out.txt
    python3 -m json.tool HPCG-*.json >/dev/null
}

test_file_names_and_log() {
    expect_status 0 "$XHPCG" -n16 --rt=1
    ls HPCG-Benchmark_3.1_20??-??-??_??-??-??.txt hpcg20??????T??????.txt
    local sets
    sets=$(report_value 'Implementation::Timed sets')
    expect_true "$sets > 1 && $(report_value 'Benchmark Time Summary::Total') >= 1"
    expect_count "$sets" '^Call \[[0-9]+\] Scaled Residual \[[-+.e0-9]+\]$' hpcg2*.txt
    expect_count "$sets" '^Set \[[0-9]+\] Seconds \[[-+.e0-9]+\]$' hpcg2*.txt
    expect_count 2 '^SpMV call \[[01]\] Residual \[0\]$' hpcg2*.txt
    expect_no_match WARNING hpcg2*.txt
}

test_json_agrees_with_the_report_and_the_rating_with_its_formula() {
    expect_status 0 launch 2 1 "$XHPCG" -n16 --rt=1 --json --smoother=color
    python3 - HPCG-*.json "$(report_value "$RATING")" <<'PYTHON'
import json, math, sys
document = json.load(open(sys.argv[1]))
report, sets = document["report"], document["sets"]
times = report["Benchmark Time Summary"]
iterations = report["Iteration Count Information"]["Optimized CG iterations per set"]
credited = report["Floating Point Operations Summary"]["Total"] * 50 / iterations
charged = report["Setup Information"]["Setup Time"] + times["Optimization phase"]
assert math.isclose(sum(one["seconds"] for one in sets), times["Total"])
assert math.isclose(credited / (times["Total"] + len(sets) * charged / 10) / 1e9, float(sys.argv[2]), abs_tol=1e-5)
assert 0 < sum(times[kernel] for kernel in ("DDOT", "WAXPBY", "SpMV", "MG")) <= times["Total"]
assert [grid["Grid Level"] for grid in report["Multigrid Information"]["Coarse Grids"]["Levels"]] == [1, 2, 3]
PYTHON
}

test_1800_seconds_by_the_slowest_clock() {
    FAULT=long-sets expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n16 --rt=1800
    expect_true "$(report_value 'Benchmark Time Summary::Total') >= 2100"
    [[ $(tail -n 1 HPCG-*.txt) == 'Final Summary::Please upload results from the YAML file contents to=http://hpcg-benchmark.org' ]]
    expect_match ' 33% +23 min 2. s left' out.txt
    expect_count 2 'Official +no: it needs a quarter of the memory' out.txt
}

test_rt_0_beats_the_file() {
    printf 'title\ntitle\n16 16 16\n60\n' >hpcg.dat
    expect_status 0 "$XHPCG" --rt=0
    expect_value 'Implementation::Timed sets' 1
    expect_match '^Final Summary::You have selected the QuickPath option=' HPCG-*.txt
}

test_the_screen_explains() {
    expect_status 0 launch 2 1 "$XHPCG" -n16
    expect_count 8 '^  [1-8]/8 ' out.txt
    expect_count 1 "^HPCG result is VALID with a GFLOP/s rating of $(report_value "$RATING")$" out.txt
    expect_count 4 '^  MG level [0-3] +\|#* *\| +[0-9.]+% +[0-9.]+ GB/s$' out.txt
    expect_match '^  Device +CPU ' out.txt
    expect_match '^  Bandwidth +[0-9.]+ GB/s, [0-9]+% of the [0-9.]+ GB/s' out.txt
    expect_match '^  Slowest +rank [01] on ' out.txt
    expect_match "^  Report +$(echo HPCG-*.txt)$" out.txt
    expect_no_match $'\r|\e' out.txt
}

test_quiet_leaves_the_verdict() {
    expect_status 0 "$XHPCG" -n16 --quiet
    expect_count 1 '' out.txt
    expect_match 'is VALID' out.txt
}

test_a_path_cannot_forge_a_line() {
    local folder=$'odd\xff"\nFinal Summary::x=1'
    expect_status 0 "$XHPCG" -n16 --json --output="$folder"
    expect_no_match '^Final Summary' out.txt
    cd "$folder" || return
    expect_valid
    python3 -m json.tool HPCG-*.json >/dev/null
}

test_matrix_free_never_looks_like_hpcg() {
    FAULT=long-sets expect_status 0 launch 3 2 "$FAULTY_XHPCG" 16 24 16 1800 --kernels=stencil --json
    expect_count 4 PASSED Matrix-Free-*.txt
    expect_match '^Final Summary::Matrix-free equivalent GFLOP/s \(not an HPCG result\)=[0-9]+\.[0-9]+$' \
        Matrix-Free-*.txt
    expect_match '^Matrix-free equivalent GFLOP/s \(not an HPCG result\)' out.txt
    local file
    for file in out.txt Matrix-Free-*.{txt,json}; do
        expect_no_match 'VALID|rating|upload|HPCG-Benchmark|GFLOP/s Summary' "$file"
    done
    ! compgen -G 'HPCG-*' || fail "a file is named like an HPCG report"
}

run_tests
