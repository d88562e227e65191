#!/usr/bin/env bash
# The real program under other compilers, libraries and processors. Every warning is an error.
# shellcheck source=testing/builds/common.sh
source "$(dirname "$0")/common.sh"

readonly SMOOTHERS=(--smoother={level,block,color} --kernels=stencil)

# build_variant NAME [SETTING or GOAL]...: builds xhpcg in $variant, which is kept between runs.
build_variant() {
    variant=$BUILD/variants/$1
    shift
    expect_status 0 make -C "$ROOT" -j "$(nproc)" BUILD="$variant" BIN="$variant/bin" arch= \
        WERROR=yes CUDA=no "$@" all
}

# expect_unit_tests GLOB [EMULATOR...]: those whose names match pass.
expect_unit_tests() {
    local source
    for source in "$ROOT"/testing/unit/$1_test.c; do
        expect_status 0 env --chdir="$ROOT" "${@:2}" "$variant/testing/unit/$(basename "$source" .c)"
    done
}

# The whole-run scripts, on this variant.
expect_whole_runs() {
    local script
    for script in "$ROOT"/testing/runs/*_test.sh; do
        XHPCG=$variant/xhpcg expect_status 0 bash "$script"
    done
}

test_gcc_without_a_warning() {
    build_variant strict CUDA=auto test-programs
}

test_without_any_optional_library_and_without_a_leak() {
    build_variant minimal MPI=no OPENMP=no HWLOC=no JANSSON=no SANITIZE=address,undefined
    expect_no_match 'lib(mpi|gomp|hwloc|jansson)' <(ldd "$variant/xhpcg")
    for option in "${SMOOTHERS[@]:0:3}" --kernels={strict,reference,stencil}; do
        ASAN_OPTIONS=detect_leaks=1 expect_valid_run "$variant/xhpcg" "$option"
        expect_no_match 'DDOT Timing Variations' HPCG-*.txt
    done
}

test_clang() {
    need clang
    build_variant clang arch=MPI_CLANG_OMP OPENMP=yes unit-programs
    expect_unit_tests '*'
    for option in "${SMOOTHERS[@]}"; do expect_valid_run launch 2 2 "$variant/xhpcg" "$option"; done
}

test_mpich() {
    need mpicc.mpich mpirun.mpich
    build_variant mpich CC=mpicc.mpich MPI=yes
    for option in "${SMOOTHERS[@]}"; do
        MPIRUN=mpirun.mpich expect_valid_run launch 2 1 "$variant/xhpcg" "$option"
        expect_equal "$(report_value 'Machine Summary::Distributed Processes')" 2
    done
}

# libomp is not instrumented, so its own accesses are ignored, and Archer declares its barriers.
test_threads_do_not_race() {
    need clang
    local archer
    archer=$(clang -print-resource-dir)/../../libarcher.so
    [[ -f $archer ]] || skip "libarcher is not installed"
    build_variant races arch=CLANG_OMP OPENMP=yes SANITIZE=thread
    export OMP_NUM_THREADS=4 OMP_TOOL_LIBRARIES=$archer
    export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
    for option in "${SMOOTHERS[@]}"; do
        expect_valid_run "$variant/xhpcg" "$option"
        expect_equal "$(report_value 'Machine Summary::Threads per processes')" 4
    done
}

run_tests
