#!/usr/bin/env bash
# The GPU's kernels through the host shim, and what nvcc makes of them.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

readonly PLAIN=$BUILD/testing/cuda/shim SANITIZED=$BUILD/sanitized/testing/cuda/shim
export OMP_NUM_THREADS=1

# expect_checks_pass COMMAND...
expect_checks_pass() {
    "$@" >out.txt 2>&1 || fail "$(grep -v '^ok ' out.txt)"
    expect_match '^1\.\.[1-9][0-9]* # 0 failed' out.txt
}

test_kernels_match_the_host() {
    expect_checks_pass "$PLAIN/gpu_check"
}

test_kernels_under_the_sanitizers_in_another_order() {
    SHIM_SEED=2 ASAN_OPTIONS=exitcode=99 expect_checks_pass "$SANITIZED/gpu_check" \
        sparse stencil coloring graph
}

test_shim_catches_mistakes_and_sees_overlap() {
    expect_checks_pass "$SANITIZED/shim_check"
    expect_match '^ok - a kernel cannot overrun' out.txt
}

test_the_one_command_rehearsed() {
    SHIM=yes OUT=$PWD/results expect_status 0 "$ROOT/testing/cuda/on-gpu.sh" 16
    expect_match 'HPCG result is VALID' out.txt
    expect_match 'Matrix-free equivalent' out.txt
    expect_match 'Copy bandwidth: [0-9]+ GB/s' out.txt
    expect_match '^  3 presmooth .* GB/s' out.txt
    # Tuning must not change the result.
    awk '/ ms .* ms / { print $NF }' out.txt | cut -c 1-8 | uniq -c >residuals.txt
    [[ $(wc -l <residuals.txt) == 1 ]] || fail "the trials disagree: $(cat residuals.txt)"
}

test_the_one_command_reports_failure() {
    SHIM=yes SHIM_GPUS=0 OUT=$PWD/results expect_status 1 "$ROOT/testing/cuda/on-gpu.sh" 16
    expect_match 'FAILED: GPU tests' out.txt
}

# With WERROR=yes a warning, a spill or any local memory stops the build.
test_nvcc_has_no_warnings_and_no_spills() {
    need nvcc
    local source objects=()
    for source in "$ROOT"/cuda/{,*/}*.cu; do
        source=${source#"$ROOT/"}
        objects+=("$BUILD/variants/nvcc/${source%.cu}.o")
    done
    expect_status 0 make -C "$ROOT" -j "$(nproc)" BUILD="$BUILD/variants/nvcc" CUDA=yes WERROR=yes \
        "${objects[@]}"
}

run_tests
