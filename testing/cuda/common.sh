# shellcheck shell=bash
# What the GPU's test scripts share.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runs/lib.sh"

export OMP_NUM_THREADS=1

# expect_checks_pass COMMAND...
expect_checks_pass() {
    "$@" >out.txt 2>&1 || fail "$(grep -v '^ok ' out.txt)"
    expect_match '^1\.\.[1-9][0-9]* # 0 failed' out.txt
}

# need_ranks PROGRAM
need_ranks() {
    need mpirun
    ldd "$1" | grep -q libmpi || skip "this build has no MPI"
}

# run_on_shim COMMAND...: the run must be valid, and on the shim's GPU.
run_on_shim() {
    forget_run
    expect_status 0 "$@"
    expect_valid
    expect_match 'Device +Host shim' out.txt
}

# run_each_method PROGRAM LAUNCHER...
run_each_method() {
    local method
    for method in --smoother={level,block,color} --kernels={strict,stencil}; do
        run_on_shim "${@:2}" "$1" 16 16 16 "$method"
    done
}
