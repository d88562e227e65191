# shellcheck shell=bash
# What the tests of whole CPU runs share.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export CUDA_VISIBLE_DEVICES='' OMP_NUM_THREADS=1
# Otherwise Open MPI waits two seconds after any status but 0.
export OMPI_MCA_odls_base_sigkill_timeout=0
export FAULTY_XHPCG=$BUILD/testing/faults/xhpcg

# expect_true EXPRESSION: in awk's arithmetic.
expect_true() {
    awk "BEGIN { exit !($1) }" || fail "not true: $1"
}

# screen_value KEY: from the lines that --dry-run left in out.txt.
screen_value() {
    grep -F -- "$1=" out.txt | cut -d = -f 2- | grep . || fail "the plan has no key '$1'"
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
