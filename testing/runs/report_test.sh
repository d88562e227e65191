#!/usr/bin/env bash
# The report, the log, the JSON and the screen.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

GOLDEN=$ROOT/testing/data/reference-report.txt

keys_of() {
    grep -Ev '^(Health|Provenance|Implementation)' "$1" | cut -d = -f 1
}

# expect_no_hpcg_result FILE...: nor on the screen.
expect_no_hpcg_result() {
    local file
    for file in out.txt "$@"; do
        expect_no_match 'VALID|rating|upload|HPCG-Benchmark|GFLOP/s Summary' "$file"
    done
    ! compgen -G 'HPCG-*' || fail "a file is named like an HPCG report"
}

# The official code's run had two sets, of 64^3 points on each of two ranks.
test_the_official_codes_report() {
    FAULT=long-sets expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n64 --rt=1000 --kernels=reference
    diff <(keys_of "$GOLDEN") <(keys_of HPCG-*.txt)
    local exact='^(Machine|Global|Processor|Local|Linear|Multigrid|Spectral|Iteration|Repro|Floating)'
    diff <(grep -E "$exact" "$GOLDEN") <(grep -E "$exact" HPCG-*.txt)
}

test_own_sections_come_before_the_summary_and_fool_no_parser() {
    FAULT=odd-host expect_status 0 launch 2 1 "$FAULTY_XHPCG" -n16 --json
    expect_valid
    [[ $(cut -d : -f 1 HPCG-*.txt | tr -d = | uniq | tail -n 4 | xargs) == 'Health Provenance Implementation Final Summary' ]]
    grep -E '^(Health|Provenance|Implementation)' HPCG-*.txt | grep -v ^Provenance::Settings= >own
    expect_no_match 'PASSED|VALID' own
    keys_of "$GOLDEN" | tail -n +2 | awk -F :: '{ print $NF "=" }' >keys
    ! grep -Ff keys own || fail "our sections repeat another's key"
    expect_no_match 'Reference version' HPCG-*.txt
    expect_count 1 '^Final Summary' out.txt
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
    expect_count "$sets" '^Set \[[0-9]+\] Start \[20[-0-9]{8}T[:0-9]{8}\.[0-9]{3}Z\]$' hpcg2*.txt
    expect_count 50 '^Reference iteration \[[0-9]+\] Residual \[[-+.e0-9]+\]$' hpcg2*.txt
    expect_count "$(report_value 'Iteration Count Information::Optimized CG iterations per set')" \
        '^Optimized iteration ' hpcg2*.txt
    [[ $(find . -type f ! -name out.txt ! -name err.txt | wc -l) == 2 ]] || fail "a finished run left more than its report and log: $(ls -A)"
    expect_count 2 '^SpMV call \[[01]\] Residual \[0\]$' hpcg2*.txt
    expect_no_match WARNING hpcg2*.txt
}

test_json_agrees_with_the_report_and_the_rating_with_its_formula() {
    TZ=Asia/Tokyo expect_status 0 launch 2 1 "$XHPCG" -n16 --rt=1 --json --smoother=color
    python3 - HPCG-*.json "$(report_value "$RATING")" <<'PYTHON'
import datetime, json, math, sys, time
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

reference, fast = document["residuals"]["reference"], document["residuals"]["optimized"]
assert (len(reference), len(fast), reference[0], fast[0]) == (51, iterations + 1, 1, 1)
assert reference[-1] == report["Implementation"]["Residual to reach"] and fast[-1] == sets[0]["scaled_residual"]

began, ended = (datetime.datetime.strptime(report["Provenance"][f"Timed sets {key} (UTC)"], "%Y-%m-%dT%H:%M:%S.%f%z")
                .timestamp() for key in ("began", "ended"))
starts = [one["start"] for one in sets]
assert starts == sorted(starts) and abs(starts[0] - began) < 0.002 and 0.99 < ended - began
assert 0 < time.time() - ended < 600

[node] = document["nodes"]
assert (node["ranks"], node["suspect"], node["link_gbytes_per_second"]) == (2, None, None)
waits = node["halo_wait_seconds"], node["reduce_wait_seconds"]
assert min(node["compute_seconds"], *waits) > 0 and node["compute_seconds"] + sum(waits) <= times["Total"]
assert report["Health"]["Suspect"] == ["none"]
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
    expect_count 1 "^$RATING=$(report_value "$RATING")$" out.txt
    expect_match '^Health::Suspect=none$' out.txt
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

test_a_warning_goes_to_stderr_and_the_report_even_under_quiet() {
    OMP_NUM_THREADS=$((2 * $(nproc --all))) expect_status 0 "$XHPCG" -n16 --quiet --kernels=reference
    local warning
    warning=$(report_value Implementation::Warning | head -n 1)
    [[ -n $warning && $(head -n 1 err.txt) == "xhpcg: Warning: $warning" ]]
    expect_count 1 '' out.txt
}

test_a_path_cannot_forge_a_line() {
    local folder=$'odd\xff"\nFinal Summary::x=1'
    expect_status 0 "$XHPCG" -n16 --json --output="$folder"
    expect_count 1 '^Final Summary' out.txt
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
    expect_no_hpcg_result Matrix-Free-*.{txt,json}
}

test_a_given_tolerance_gives_only_an_estimate() {
    local iterations='Iteration Count Information::Optimized CG iterations per set' tolerance count
    expect_status 0 "$XHPCG" -n32 --smoother=color
    tolerance=$(report_value 'Implementation::Residual to reach') count=$(report_value "$iterations")
    forget_run
    FAULT=long-sets expect_status 0 "$FAULTY_XHPCG" -n32 --smoother=color --rt=1800 --json --tolerance="$tolerance"
    expect_value "$iterations" "$count"
    expect_count 2 '^  [23]/8 .*skipped' out.txt
    expect_no_match '^Reference iteration' hpcg2*.txt
    expect_match '^Final Summary::Estimated GFLOP/s \(not an HPCG result\)=[0-9]+\.[0-9]+$' Trial-Estimate_*.txt
    expect_match '^Estimated GFLOP/s \(not an HPCG result\)' out.txt
    expect_match '^Implementation::Official size and length=no' Trial-Estimate_*.txt
    expect_no_hpcg_result Trial-Estimate_*.{txt,json}
}

test_a_label_forges_nothing() {
    local label=$'caf\xc3\xa9 "PASSED\\\n'"$RATING=999.0"
    expect_status 0 "$XHPCG" -n16 --json --label="$label"
    expect_valid
    expect_count 1 'rating of|VALID' HPCG-*.txt
    LABEL=$label python3 - HPCG-*.json "$(report_value Provenance::Label)" <<'PYTHON'
import json, os, sys, urllib.parse
label = json.load(open(sys.argv[1], encoding="utf-8"))["report"]["Provenance"]["Label"]
assert label == urllib.parse.unquote(sys.argv[2]) == os.environb[b"LABEL"].decode()
PYTHON
}

test_the_provenance_repeats_the_run() {
    expect_status 0 launch 2 1 "$XHPCG" 16 24 16 --npz=2 --smoother=block --block-size=8 --without=fused-dots --cache=64K
    local settings build
    settings=$(report_value Provenance::Settings)
    [[ $settings == '--nx=16 --ny=24 --nz=16 --rt=0 --npx=1 --npy=1 --npz=2 --kernels=tuned --smoother=block,block,block,block --block-size=8 --without=fused-dots --cache=64K' ]]
    expect_match '^Provenance::Command line=.*xhpcg 16 24 16 --npz=2 ' HPCG-*.txt
    expect_value Provenance::Nodes 1
    expect_match '^Provenance::CPU model=.' HPCG-*.txt
    expect_value 'Implementation::Techniques::Dot products fused into neighbouring passes' no
    expect_count 7 '^Implementation::Technique notes::[-a-z]+::Formula=.' HPCG-*.txt
    expect_count 7 '^Implementation::Technique notes::[-a-z]+::Precedent=.' HPCG-*.txt
    build=$("$XHPCG" --version | grep -E '^(Source revision|Compiler|Compiler flags|MPI library)=.')
    [[ $(wc -l <<<"$build") == 4 && $(grep -cF "$build" HPCG-*.txt) == 4 ]]
}

test_output_makes_every_folder() {
    expect_status 0 "$XHPCG" -n16 --dry-run --output=a/b/c
    [[ ! -e a ]]
    expect_status 0 "$XHPCG" -n16 --output=a/b/c
    cd a/b/c || return
    expect_valid
}

test_lost_output_is_a_failure() {
    local option status
    for option in --dry-run --help --version; do
        status=0
        "$XHPCG" -n16 "$option" >/dev/full 2>err.txt || status=$?
        ((status == 1))
        expect_match 'No space left on device' err.txt
    done
}

run_tests
