#!/usr/bin/env bash
# hpcg-compare as it is installed: zipped. PYTHON names another interpreter to test it under.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

readonly HERE=$ROOT/testing/compare SAMPLES=$ROOT/testing/compare/samples
readonly RATING='Final Summary::HPCG result is VALID with a GFLOP/s rating of'
PYTHON=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)' 2>/dev/null)
export PYTHONDONTWRITEBYTECODE=1

# compare STATUS ARGUMENT...
compare() {
    [[ $PYTHON ]] || skip "python3 is not installed"
    [[ -e ../tool.pyz ]] || "$PYTHON" -m zipapp "$ROOT/tools/compare" --output ../tool.pyz
    expect_status "$1" "$PYTHON" ../tool.pyz "${@:2}"
    expect_no_match Traceback err.txt
}

# page REPORT...: leaves the page's text in page.txt.
page() {
    [[ $PYTHON ]] || skip "python3 is not installed"
    "$PYTHON" -c 'import importlib.util as u; exit(not u.find_spec("matplotlib"))' ||
        skip "matplotlib is not installed"
    compare 0 --html page.html "$@"
    expect_no_match Warning err.txt
    "$PYTHON" "$HERE/page_text.py" page.html >page.txt
}

made_up() {
    [[ $PYTHON ]] || skip "python3 is not installed"
    "$PYTHON" "$HERE/made_up.py" . "$@"
}

# cells COLUMN,...: those columns of the CSV in out.txt, a line for each row, joined by `|`.
cells() {
    PYTHONIOENCODING=utf-8 "$PYTHON" -c 'import csv, sys
for row in csv.DictReader(sys.stdin):
    print("|".join(row[name] for name in sys.argv[1].split(",")))' "$1" <out.txt
}

# expect_cells COLUMN,... ROW...
expect_cells() {
    diff <(printf '%s\n' "${@:2}") <(cells "$1") >&2 || fail "columns $1 differ"
}

# expect_plots TITLE...: the page has just these.
expect_plots() {
    diff <(printf '%s\n' "$@" | grep .) <(grep -oP '<figcaption><h2>\K[^<]*' page.html) >&2 ||
        fail "the plots differ"
}

# rated GFLOPS: the reference's sample with another rating.
rated() {
    sed "s|^$RATING=.*|$RATING=$1|" "$SAMPLES/reference.txt"
}

# concluded TITLE LINE: the reference's sample with another title, and LINE for its rating.
concluded() {
    sed "1s/.*/$1/; s|^$RATING=.*|$2|" "$SAMPLES/reference.txt"
}

write_unrated() {
    concluded HPCG-Benchmark 'Final Summary::HPCG result is=INVALID.' >invalid.txt
    sed 's/Information::Result=PASSED/Information::Result=FAILED/' "$SAMPLES/reference.txt" >failed.txt
    concluded Matrix-Free-Stencil \
        'Final Summary::Matrix-free equivalent GFLOP/s (not an HPCG result)=77.5' >stencil.txt
    concluded Trial-Estimate 'Final Summary::Estimated GFLOP/s (not an HPCG result)=78.5' >trial.txt
    concluded Unfinished-Run 'Final Summary::GFLOP/s so far (not an HPCG result)=79.5' >killed.txt
    tail -n +2 trial.txt >untitled.txt
    concluded Trial-Estimate "$RATING=80.5" >titled.txt
    unrated=(invalid.txt failed.txt stencil.txt trial.txt killed.txt untitled.txt titled.txt)
}

test_every_code_s_report_is_read() {
    compare 0 --csv "$SAMPLES"/{reference.txt,intel.txt,intel.yaml,rochpcg.yaml,nvidia-screen.txt}
    expect_cells program,ranks,threads,nx,ny,nz,iterations,seconds,gflops,change_percent,mg_gflops \
        'HPCG 3.1 reference|8|1|104|104|104|52|90.0|10.0||10.0' \
        'Intel HPCG|2|24|192|192|192|52|90.0|40.5|305.0|45.0' \
        'Intel HPCG|4|8|128|128|128|52|90.0|20.25|102.5|22.0' \
        'HPCG 3|1|1|280|280|280|52|90.0|170.0|1600.0|190.0' \
        'HPCG-NVIDIA 24.09.0|32|16|512|512|288|52|90.0|16000.0|159900.0|18000.0'
}

test_a_report_survives_launchers_and_editors() {
    local sample edit
    for sample in reference.txt intel.yaml; do
        mkdir -p edited
        for edit in 's/^/[1,0]<stdout>:/' 's/^/[prterun-n1-7@1,0]<stdout>: /' 's/^/ 0: /' \
            's/^/[0] /' 's/^/\t/' 's/$/\r/' '1s/^/\xef\xbb\xbf/' 'G' 's/: /:\xc2\xa0/' \
            '9a caf\xe9: warning'; do
            sed "$edit" "$SAMPLES/$sample" >"$(mktemp -p edited)"
        done
        compare 0 --csv "$SAMPLES/$sample" edited/*
        [[ $(cells program,ranks,nz,seconds,gflops,mg_gflops | uniq | wc -l) == 1 ]] ||
            fail "$(cat out.txt)"
        rm -r edited
    done
}

test_each_report_in_a_job_s_output_gets_a_row() {
    write_unrated
    {
        printf '%s\n' Plan 'Machine Summary::Distributed Processes=2' 'Plan::Seconds=60'
        cat "$SAMPLES"/{nvidia-screen.txt,intel.yaml} stencil.txt
        echo "$RATING=99.0"
        cat "$SAMPLES/reference.txt"
    } >job.out
    compare 0 --csv job.out
    expect_cells file,program,gflops 'job.out#1|HPCG-NVIDIA 24.09.0|16000.0' \
        'job.out#2|Intel HPCG|20.25' 'job.out#3|HPCG 3.1 reference|' \
        'job.out#4|HPCG 3.1 reference|10.0'
}

test_the_table_shows_changes_against_the_first() {
    rated 10 >a.txt
    rated 9.25 >b.txt
    compare 0 a.txt b.txt "$SAMPLES/intel.txt"
    expect_match '^1 +a.txt .* 8 +1 +104x104x104 +90 +VALID +10.00$' out.txt
    expect_match '^2 +b.txt .* VALID +9.250 +-7.5% +-7.5% +0.0% +0.0%$' out.txt
    expect_match '^3 .* VALID +40.50 +\+305.0% +16.2x +\+350.0% +\+200.0%$' out.txt
}

test_the_table_passes_on_what_a_run_says_of_its_health() {
    { rated 10 && printf 'Health::%s\n' Suspect=none 'Speed=too few sets to tell'; } >well.txt
    { rated 7 && printf 'Health::%s\n' 'Suspect=n3: network, a' 'Suspect=n1: memory, b' \
        'Suspect nodes=9' 'Speed=drifted: c' Warning=d; } >sick.txt
    compare 0 well.txt sick.txt
    diff <(tail -n +5 out.txt) <(printf '#2: %s\n' 'warning: d' 'suspect n3: network, a' \
        'suspect n1: memory, b' '7 more suspect nodes' 'unsteady speed; drifted: c')
}

test_only_a_valid_hpcg_run_has_a_rating() {
    write_unrated
    compare 0 --csv "$SAMPLES/reference.txt" "${unrated[@]}"
    expect_cells result,gflops,change_percent,gflops_per_rank,mg_gflops,not_hpcg_gflops \
        'VALID|10.0||1.25|10.0|' 'INVALID|||||' 'INVALID|||||' 'matrix-free|||||77.5' \
        'estimate|||||78.5' 'unfinished|||||79.5' 'estimate|||||78.5' 'estimate|||||'
    compare 0 "${unrated[@]}"
    expect_no_match '^[0-9].*[^-]$' out.txt
    expect_match '^#2: INVALID.*Failed: Iteration Count Information$' out.txt
    expect_match '^#3: not an HPCG result: a matrix-free run, at 77.50 GFLOP/s$' out.txt

    compare 1 --fail-below=50% "$SAMPLES/reference.txt" "${unrated[@]}"
    [[ $(cut -d ' ' -f 2 err.txt | tr -d : | xargs) == "${unrated[*]}" ]] || fail "$(cat err.txt)"
    compare 2 --fail-below=50% stencil.txt "$SAMPLES/reference.txt"
    expect_match 'stencil.txt: .*not an HPCG result' err.txt
}

test_fail_below_sets_the_exit_status() {
    local limit
    rated 10 >base.txt
    rated 9.5 >edge.txt
    rated 9.49 >slow.txt
    for limit in 95% 5%; do
        compare 0 --fail-below=$limit base.txt edge.txt
        compare 1 --fail-below=$limit base.txt slow.txt edge.txt
        expect_match '^3 +edge.txt' out.txt
        [[ $(cat err.txt) == "hpcg-compare: slow.txt: 9.490 GFLOP/s is below 95% of the first"* ]]
    done
    compare 1 --fail-below=110% slow.txt base.txt
    compare 2 --fail-below=95% base.txt
    for limit in 0.95 nan% -5% %; do
        compare 2 --fail-below=$limit base.txt slow.txt
        expect_match 'not a percentage' err.txt
    done
}

test_what_is_no_report_is_named_and_refused() {
    : >empty.txt
    mkdir folder
    echo 'Call [0] Scaled Residual [1e-9]' >log.txt
    gzip <"$SAMPLES/reference.txt" >packed.gz
    printf '%s\n' 'Machine Summary::Distributed Processes=2' 'Plan::Seconds=60' >plan.txt
    head -n 30 "$SAMPLES/reference.txt" >cut.txt
    rated 10,5 >comma.txt
    rated nan >nan.txt
    sed s/V3.0/2.4/ "$SAMPLES/intel.yaml" >old.yaml
    echo '{"name": "x"}' >other.json
    echo '{"report": {' >broken.json
    compare 2 --html page.html "$SAMPLES/reference.txt" "$ROOT/hpcg.dat" missing.txt ./*
    [[ ! -s out.txt && ! -e page.html ]] || fail "a refusal has output"
    local reason
    for reason in 'hpcg.dat: not an HPCG report' 'missing.txt: No such file' 'empty.txt: .*empty' \
        'folder: Is a directory' "log.txt: .*a run's log" 'packed.gz: .*compressed' \
        'plan.txt: .*--dry-run' 'cut.txt: .*cut short' "comma.txt: .*'10,5'" "nan.txt: .*'nan'" \
        'old.yaml: .*HPCG 2.4' 'other.json: not an HPCG report' 'broken.json: .*line 2'; do
        expect_match "^hpcg-compare: .*$reason" err.txt
    done
}

test_a_damaged_report_is_read_rightly_or_refused() {
    made_up 4
    PYTHONPATH=$ROOT/tools/compare "$PYTHON" "$HERE/damage.py" 001.json \
        "$SAMPLES"/{reference.txt,intel.yaml}
}

test_output_that_cannot_be_written_is_an_error() {
    cp "$SAMPLES/reference.txt" a.txt
    compare 2 --html a.txt "$SAMPLES/intel.txt"
    expect_match 'a.txt: --html would overwrite' err.txt
    cmp a.txt "$SAMPLES/reference.txt"
    expect_status 2 bash -c '"$@" >/dev/full' - "$PYTHON" ../tool.pyz a.txt
    expect_match '^hpcg-compare: .*No space left' err.txt
}

test_only_the_page_needs_matplotlib() {
    compare 0 "$SAMPLES/reference.txt"
    expect_status 0 "$PYTHON" -I -S ../tool.pyz --csv "$SAMPLES/reference.txt"
    expect_status 2 "$PYTHON" -I -S ../tool.pyz --html page.html "$SAMPLES/reference.txt"
    expect_match '^hpcg-compare: --html needs matplotlib.* -m pip install matplotlib$' err.txt
}

# shellcheck disable=SC2016
test_users_text_stays_text() {
    local label number=0
    for label in '=1+1' '%20@SUM(A1)' 'a;-2,"b"' 'x%0A1  y%1B[2J' '%E8%A8%88%E7%AE%97' \
        '$\frac$<script>a()</script>&lt;'; do
        { rated 10 && echo "Provenance::Label=$label"; } >"+$((++number)).txt"
    done
    LC_ALL=C compare 0 --csv +*.txt
    expect_cells file,label "'+1.txt|'=1+1" "'+2.txt|' @SUM(A1)" "'+3.txt|a;'-2,\"b\"" \
        "'+4.txt|x\\n1  y\\x1b[2J" "'+5.txt|計算" "'+6.txt|$label"
    compare 0 +*.txt
    [[ $(wc -l <out.txt) == 7 ]] || fail "a label made a row: $(cat out.txt)"
    expect_no_match $'\e' out.txt

    made_up 4
    sed -i 's|node3|<img src=x>$^$|g' 001.json
    page +*.txt 001.json
    grep -qFx "text #6 $label" page.txt
    grep -qFx "td $label" page.txt
    expect_match '^text <img src=x>\$\^\$$' page.txt
    expect_match '^td <img src=x>\$\^\$$' page.txt
}

test_the_page_leaves_out_plots_without_data() {
    write_unrated
    page "$SAMPLES/intel.yaml" stencil.txt
    expect_plots Ratings 'Where the time goes'
    # Of 90 s and 20 sets' tenths of 5 s, with Intel's ALL_reduce counted under the dot products.
    [[ $(sed -n 's/^text \(.*%\)$/\1/p' page.txt | tail -n 5 | xargs) == '60% 20% 4% 6% 10%' ]]
    expect_match '^strong 20.25$' page.txt
    expect_no_match '^(text|td|strong) .*77\.5' page.txt

    page "${unrated[@]}"
    expect_plots
    expect_match '^strong 0 of 7$' page.txt
    compare 2 --html missing/page.html stencil.txt
    expect_match 'missing/page.html: cannot write' err.txt
}

test_the_page_of_many_runs_and_nodes_is_small_and_names_the_suspects() {
    made_up {1..29} 10000
    page ./*.json
    expect_plots Ratings 'Nodes of #30 030.json' 'Where the time goes' 'Weak scaling' \
        'Rating over time' 'Speed during the run' Convergence
    [[ $(grep -E '^(text|td) node' page.txt | xargs) == 'text node2 text node3 td node3 td node2' ]]
    # With 10,000 nodes, the made-up cluster loses 14% to its size and 30% to its faults.
    expect_match '^strong -(39|40)\.[0-9]%$' page.txt
    expect_match '^text Highest: #30 030.json$' page.txt
    (($(wc -c <page.html) < 400000)) || fail "the page has $(wc -c <page.html) bytes"
}

test_our_own_text_and_json_agree() {
    local label='=rack 7: 100%25 "VALID" é' speed='Speed during the run' gflops
    expect_status 0 launch 2 1 "$XHPCG" -n16 --rt=1 --json --label="$label"
    gflops=$(report_value "$RATING")
    compare 0 --csv --fail-below=100% HPCG-Benchmark_*.txt HPCG-Benchmark_*.json
    expect_cells label,nodes,ranks,nx,result,suspect_nodes "'$label|1|2|16|VALID|0"{,}
    [[ $(cells program,hardware,began,iterations,remarks | uniq | wc -l) == 1 ]]
    cells began,gflops | awk -F '|' -v g="$gflops" '$1 !~ /Z$/ || ($2 - g)^2 > 1e-10 { exit 1 }'

    page HPCG-Benchmark_*
    (($(report_value 'Implementation::Timed sets') > 1)) || speed=
    expect_plots Ratings 'Where the time goes' "$speed" Convergence
    expect_match '^strong 1 of 1$' page.txt
    expect_match '^dt Command line$' page.txt
}

test_our_own_runs_outside_the_rules_have_no_rating() {
    expect_status 0 launch 1 1 "$XHPCG" -n16 --json --kernels=stencil
    expect_status 0 launch 1 1 "$XHPCG" -n16 --json --tolerance=1e-10
    launch 1 1 "$XHPCG" -n16 --dry-run >plan.txt
    compare 0 --csv Matrix-Free-Stencil_* Trial-Estimate_*
    expect_cells result,gflops 'matrix-free|'{,} 'estimate|'{,}
    [[ $(cells not_hpcg_gflops | grep -c '[1-9]') == 4 ]]
    compare 2 plan.txt
    expect_match 'plan that --dry-run prints' err.txt
}

run_tests
