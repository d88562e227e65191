#!/usr/bin/env bash
# The GPU's kernels under the sanitizers and at a real size, and what nvcc makes of them.
# shellcheck source=testing/cuda/common.sh
source "$(dirname "$0")/common.sh"

readonly PLAIN=$BUILD/testing/cuda/shim SANITIZED=$BUILD/sanitized/testing/cuda/shim

test_a_window_of_the_real_size() {
    expect_checks_pass "$PLAIN/gpu_check" real-window
}

test_kernels_under_the_sanitizers_in_another_order() {
    SHIM_SEED=2 ASAN_OPTIONS=exitcode=99 expect_checks_pass "$SANITIZED/gpu_check" \
        sparse techniques stencil coloring graph
}

test_shim_catches_overruns_under_the_sanitizers() {
    expect_checks_pass "$SANITIZED/shim_check"
    expect_match '^ok - a kernel cannot overrun' out.txt
}

test_the_one_command_rehearsed() {
    SHIM=yes SHIM_MEMORY_MB=32 OUT=$PWD/results expect_status 0 "$ROOT/testing/cuda/on-gpu.sh" \
        16 24 16
    expect_match 'HPCG result is VALID' out.txt
    expect_match 'Matrix-free equivalent' out.txt
    expect_match 'Copy bandwidth: [0-9]+ GB/s' out.txt
    expect_match '^  3 presmooth .* GB/s' out.txt
    expect_match '^  early_launch +0 ' out.txt
    expect_match '^  fewest_windows +2147483647 ' out.txt
    expect_match '^  window_percent = [0-9]+$' out.txt
    # Tuning must not change the result.
    awk '/ ms .* ms / { print $NF }' out.txt | cut -c 1-8 | uniq -c >residuals.txt
    [[ $(wc -l <residuals.txt) == 1 ]] || fail "the trials disagree: $(cat residuals.txt)"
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
