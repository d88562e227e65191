# shellcheck shell=bash
# Sourced by each test script, which then defines functions named test_* and calls run_tests.
# A script's arguments, if any, name the functions to run. Results are printed as TAP lines.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
XHPCG=${XHPCG:-$BUILD/xhpcg}
XHPCG_SANITIZED=${XHPCG_SANITIZED:-$BUILD/sanitized/xhpcg}
export ROOT BUILD XHPCG XHPCG_SANITIZED
# The Python packages that `make deps test` has installed.
[[ ! -e $BUILD/python/requirements.txt ]] || PATH=$BUILD/python/bin:$PATH
export RATING='Final Summary::HPCG result is VALID with a GFLOP/s rating of'

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_WAIT_POLICY=passive
# Open MPI leaks, from plug-ins that it unloads; leaks are checked in programs without MPI.
# The status tells a sanitizer's finding from an invalid run.
export ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0:exitcode=99}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1:exitcode=99}

readonly SKIPPED_STATUS=77 LAUNCH_SECONDS=300
selected_tests=("$@")

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*" >&2
    exit "$SKIPPED_STATUS"
}

# need PROGRAM...: skips the test unless all are installed.
need() {
    local program
    for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# launch RANKS THREADS COMMAND...
# Open MPI's settings go through the environment, so that MPIRUN may name MPICH's launcher too.
launch() {
    local ranks=$1 threads=$2
    shift 2
    OMP_NUM_THREADS=$threads OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        timeout "$LAUNCH_SECONDS" "${MPIRUN:-mpirun}" --bind-to none -np "$ranks" "$@" </dev/null
}

# expect_status STATUS COMMAND...: leaves the command's output in out.txt and err.txt.
expect_status() {
    local expected=$1 status=0
    shift
    "$@" >out.txt 2>err.txt || status=$?
    ((status == expected)) ||
        fail "'$*' ended with status $status, not $expected:"$'\n'"$(tail -n 40 out.txt err.txt)"
}

# expect_match REGEX FILE
expect_match() {
    grep -Eq -- "$1" "$2" || fail "$2 lacks /$1/:"$'\n'"$(tail -n 40 "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
    [[ -e $2 ]] || fail "there is no file $2"
    ! grep -E -- "$1" "$2" >&2 || fail "$2 holds /$1/"
}

# expect_value KEY VALUE
expect_value() {
    local value
    value=$(report_value "$1" | xargs -d '\n')
    [[ $value == "$2" ]] || fail "$1 is '$value', not '$2'"
}

# expect_count COUNT REGEX FILE
expect_count() {
    local count
    count=$(grep -Ec -- "$2" "$3") || true
    ((count == $1)) || fail "$3 has $count lines with /$2/, not $1:"$'\n'"$(tail -n 40 "$3")"
}

# the_report: the name of this folder's one report.
the_report() {
    local reports
    mapfile -t reports < <(compgen -G '*_????-??-??_??-??-??*.txt')
    ((${#reports[@]} == 1)) || fail "expected one report among: $(ls)"
    echo "${reports[0]}"
}

# report_value KEY: the value of each line KEY=value in the report.
report_value() {
    local report
    report=$(the_report) || exit
    KEY=$1= awk 'BEGIN { key = ENVIRON["KEY"] }
        index($0, key) == 1 { print substr($0, length(key) + 1); found = 1 }
        END { exit !found }' "$report" || fail "$report has no key '$1'"
}

# The report is that of a valid run. The matrix-free kernels have their own in place of a rating.
expect_valid() {
    local report name=HPCG-Benchmark_ rating=$RATING
    report=$(the_report) || exit
    if [[ $(report_value Implementation::Kernels) == stencil ]]; then
        name=Matrix-Free-Stencil_ rating='Final Summary::Matrix-free equivalent[^=]*'
    fi
    [[ $report == "$name"* ]] || fail "the report is named $report"
    expect_match "^$rating=[0-9]+\.[0-9]+$" "$report"
    expect_count 4 PASSED "$report"
    expect_no_match 'FAILED|=-?(nan|inf)' "$report"
    expect_value 'Reproducibility Information::Scaled residual variance' 0
}

forget_run() {
    rm -f HPCG-* Matrix-Free-Stencil_* hpcg2*.txt
}

# Not to be called in a condition, where bash would ignore the `set -e`.
run_one_test() {
    local name=$1 scratch status
    scratch=$(mktemp -d)
    mkdir "$scratch/work"
    (
        set -eE
        trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
        cd "$scratch/work"
        "$name"
    ) >"$scratch/output" 2>&1 </dev/null
    status=$?
    case $status in
    0) echo "ok - $name" ;;
    "$SKIPPED_STATUS") echo "ok - $name # SKIP $(tail -n 1 "$scratch/output")" ;;
    *)
        echo "not ok - $name"$'\n'"$(sed 's/^/#   /' "$scratch/output")"
        echo "$name" >>"$failures"
        ;;
    esac
    chmod -R u+rwX "$scratch"
    rm -rf "$scratch"
}

# With SIDE_BY_SIDE=yes, for tests that keep one core busy each, as many run at once as there are cores.
run_tests() {
    local name failures running=0 side_by_side=${SIDE_BY_SIDE:-no}
    unset SIDE_BY_SIDE
    set +e
    failures=$(mktemp)
    ((${#selected_tests[@]})) || mapfile -t selected_tests < <(compgen -A function test_)
    for name in "${selected_tests[@]}"; do
        if [[ $side_by_side == yes ]]; then
            ((running++ < $(nproc))) || wait -n
            run_one_test "$name" &
        else
            run_one_test "$name"
        fi
    done
    wait
    name=$(<"$failures")
    rm "$failures"
    [[ -z $name ]]
}
