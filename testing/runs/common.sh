# shellcheck shell=bash
# What the tests of whole CPU runs share.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export CUDA_VISIBLE_DEVICES='' OMP_NUM_THREADS=1
# Otherwise Open MPI waits two seconds after any status but 0.
export OMPI_MCA_odls_base_sigkill_timeout=0
export FAULTY_XHPCG=$BUILD/testing/faults/xhpcg
export RATING='Final Summary::HPCG result is VALID with a GFLOP/s rating of'

# expect_value KEY VALUE
expect_value() {
    local value
    value=$(report_value "$1" | xargs -d '\n')
    [[ $value == "$2" ]] || fail "$1 is '$value', not '$2'"
}

# expect_true EXPRESSION: in awk's arithmetic.
expect_true() {
    awk "BEGIN { exit !($1) }" || fail "not true: $1"
}

# expect_count COUNT REGEX FILE
expect_count() {
    local count
    count=$(grep -Ec -- "$2" "$3") || true
    ((count == $1)) || fail "$3 has $count lines with /$2/, not $1:"$'\n'"$(tail -n 40 "$3")"
}

expect_valid() {
    expect_match "^$RATING=[0-9]+\.[0-9]+$" HPCG-*.txt
    expect_count 4 PASSED HPCG-*.txt
    expect_no_match 'FAILED|=-?(nan|inf)' HPCG-*.txt
    expect_value 'Reproducibility Information::Scaled residual variance' 0
}

# screen_value KEY: from the lines that --dry-run left in out.txt.
screen_value() {
    grep -F -- "$1=" out.txt | cut -d = -f 2- | grep . || fail "the plan has no key '$1'"
}

forget_run() {
    rm -f HPCG-* hpcg2*.txt
}

# wait_until COMMAND...
wait_until() {
    local attempt
    for ((attempt = 0; attempt < 1200; attempt++)); do
        "$@" 2>/dev/null && return
        sleep 0.05
    done
    fail "never true: $*"
}
