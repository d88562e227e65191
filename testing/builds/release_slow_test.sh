#!/usr/bin/env bash
# The real program, from the tarball to an installed copy, driven as the usual tools drive HPCG.
# shellcheck source=testing/builds/common.sh disable=SC2016
source "$(dirname "$0")/common.sh"

unpack_release() {
    expect_status 0 make -C "$ROOT" dist DIST="$PWD/release.tar.gz"
    tar --extract --file=release.tar.gz
    mv "$(make -sC "$ROOT" print-RELEASE)" release
}

test_the_tarball_holds_every_tracked_file_and_no_product() {
    git -C "$ROOT" ls-files --error-unmatch Makefile >/dev/null || skip "this is not a git checkout"
    unpack_release
    git -C "$ROOT" ls-files | while read -r file; do
        [[ -e release/$file || ! -e $ROOT/$file ]] || fail "the tarball lacks $file"
    done
    [[ ! -e release/build && ! -e release/bin/xhpcg && ! -e release/.git ]]
}

# EasyBuild's steps, with a site's C++ flags; then the copy that it installs must stand alone.
test_a_cxx_build_from_the_tarball_runs_when_installed() {
    unpack_release
    mkdir release/obj
    (cd release/obj && ../configure MPI_GCC_OMP)
    expect_status 0 make -C release/obj -j "$(nproc)" all install PREFIX="$PWD/prefix" CUDA=no \
        CXX=mpicxx CXXFLAGS='$(HPCG_DEFS) -O1 -std=c++11 -ffast-math -fopenmp -DMPICH_IGNORE_CXX_SEEK'
    expect_match "$(cut -d ' ' -f 1 release/make/revision)" <(prefix/bin/xhpcg --version)
    cmp release/obj/bin/hpcg.dat "$ROOT/hpcg.dat"
    rm -r release
    nm prefix/bin/xhpcg >symbols.txt
    expect_no_match set_fast_math symbols.txt

    expect_status 0 prefix/bin/hpcg-compare --help
    expect_installed_library "$PWD/prefix"
    build_example "$PWD/prefix" poisson
    for ranks in 1 3; do
        for program in ./shared ./static; do
            expect_status 0 launch $ranks 1 $program
            expect_match '^Converged in [0-9]+ iterations' out.txt
        done
    done

    cd prefix/bin
    sed -i '3s/.*/16 16 16/; 4s/.*/0/' hpcg.dat
    expect_status 0 launch 2 2 ./xhpcg
    expect_equal "$(report_value 'Global Problem Dimensions::Global nx')" 32
    expect_equal "$(echo hpcg*txt | wc -w)" 1
    expect_match 'Scaled Residual \[[0-9.e-]+\]' hpcg*txt
}

run_tests
