#!/usr/bin/env bash
# The real program under other compilers, libraries and processors. Every warning is an error.
# shellcheck source=testing/builds/common.sh
source "$(dirname "$0")/common.sh"

readonly SMOOTHERS=(--smoother={level,block,color} --kernels=stencil)

# build_variant NAME [SETTING or GOAL]...: builds xhpcg in $variant, which is kept between runs.
build_variant() {
    variant=$BUILD/variants/$1
    shift
    expect_status 0 make -skC "$ROOT" -j "$(nproc)" BUILD="$variant" BIN="$variant/bin" arch= \
        WERROR=yes CUDA=no "$@" all
}

# expect_unit_tests GLOB [EMULATOR...]: those whose names match pass.
expect_unit_tests() {
    local source
    for source in "$ROOT"/testing/unit/$1_test.c; do
        expect_status 0 env --chdir="$ROOT" "${@:2}" "$variant/testing/unit/$(basename "$source" .c)"
    done
}

# expect_whole_runs NAME...: those scripts of testing/runs/ pass on this variant.
expect_whole_runs() {
    local name
    for name; do
        BUILD=$variant XHPCG=$variant/xhpcg expect_status 0 bash "$ROOT/testing/runs/${name}_test.sh"
    done
}

test_gcc_without_a_warning() {
    build_variant strict CUDA=auto test-programs
}

test_without_any_optional_library_and_without_a_leak() {
    build_variant minimal MPI=no OPENMP=no HWLOC=no JANSSON=no SANITIZE=address,undefined
    expect_no_match 'lib(mpi|gomp|hwloc|jansson)' <(ldd "$variant/xhpcg")
    for option in "${SMOOTHERS[@]:0:3}" --kernels={strict,reference,stencil}; do
        ASAN_OPTIONS=detect_leaks=1 run_smallest_box "$variant/xhpcg" "$option"
        expect_no_match 'DDOT Timing Variations' ./*_*.txt
    done
}

test_clang() {
    need clang
    build_variant clang arch=MPI_CLANG_OMP OPENMP=yes unit-programs
    expect_unit_tests '*'
    for option in "${SMOOTHERS[@]}"; do run_smallest_box launch 2 2 "$variant/xhpcg" "$option"; done
}

# MPICH spins while it waits, so the scripts with many more ranks than cores are left out.
test_mpich() {
    need mpicc.mpich mpirun.mpich
    build_variant mpich CC=mpicc.mpich MPI=yes \
        "$BUILD"/variants/mpich/testing/faults/{xhpcg,wrong_problem}
    export MPIRUN=mpirun.mpich
    for option in "${SMOOTHERS[@]}"; do
        run_smallest_box launch 2 1 "$variant/xhpcg" "$option"
        expect_equal "$(report_value 'Machine Summary::Distributed Processes')" 2
    done
    expect_whole_runs invalid interference placement report
}

# libomp is not instrumented, so its own accesses are ignored, and Archer declares its barriers.
test_threads_do_not_race() {
    need clang
    local archer
    archer=$(clang -print-resource-dir)/../../libarcher.so
    [[ -f $archer ]] || skip "libarcher is not installed"
    build_variant races arch=CLANG_OMP OPENMP=yes SANITIZE=thread \
        "$BUILD/variants/races/testing/unit/kernels_test"
    export OMP_NUM_THREADS=4 OMP_TOOL_LIBRARIES=$archer
    export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
    for option in "${SMOOTHERS[@]}"; do
        run_smallest_box "$variant/xhpcg" "$option"
        expect_equal "$(report_value 'Machine Summary::Threads per processes')" 4
    done
    for tests in 'tiles_*' '*_without_each_*'; do
        expect_status 0 "$variant/testing/unit/kernels_test" "$tests"
        expect_match 'PASSED.* 1 test' err.txt
    done
}

# emulate CPU: sets $emulator.
emulate() {
    local libraries=/usr/aarch64-linux-gnu
    # The loader and the C library must be of one set, though Debian's arm64 ones may be there too.
    emulator=(qemu-aarch64 -cpu "$1" -L "$libraries" -E "LD_LIBRARY_PATH=$libraries/lib")
}

# runs_on_arm CPU ISA: that emulated processor gets that instruction set, and a valid run.
runs_on_arm() {
    need aarch64-linux-gnu-gcc qemu-aarch64
    build_variant arm arch=AARCH64_CROSS OPENMP=yes
    emulate "$1"
    for option in --kernels={tuned,stencil}; do
        OMP_NUM_THREADS=2 run_smallest_box "${emulator[@]}" "$variant/xhpcg" "$option" --isa="$2"
    done
}

# kernels_agree_on_arm CPU ISA
kernels_agree_on_arm() {
    runs_on_arm "$@"
    [[ -e /usr/lib/aarch64-linux-gnu/libcmocka.so ]] || skip "whole runs only: no libcmocka-dev:arm64"
    build_variant arm arch=AARCH64_CROSS OPENMP=yes CMOCKA_LIBS=-lcmocka unit-programs
    expect_unit_tests kernels "${emulator[@]}"
}

# As with GCC before 10.
test_an_arm_compiler_without_sve_builds_the_neon_kernels() {
    need aarch64-linux-gnu-gcc qemu-aarch64
    install -D /dev/stdin "$BUILD/variants/no-sve-headers/arm_sve.h" <<<'#error There is no such header'
    build_variant no-sve arch=AARCH64_CROSS CPPFLAGS="-I$BUILD/variants/no-sve-headers"
    expect_match 'no SVE kernels' err.txt
    emulate max,sve-default-vector-length=32
    run_smallest_box "${emulator[@]}" "$variant/xhpcg"
    expect_value 'Implementation::Instruction set' neon
}

test_arm_neon() { kernels_agree_on_arm cortex-a72 neon; }
test_arm_sve_256() { kernels_agree_on_arm max,sve-default-vector-length=32 sve256; }
test_arm_sve_512() { kernels_agree_on_arm max,sve-default-vector-length=64 sve512; }

run_tests
