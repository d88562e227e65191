#!/usr/bin/env bash
# Each way to drive the build, on a miniature program. release_test.sh takes the real one.
# shellcheck source=testing/builds/common.sh disable=SC2016
source "$(dirname "$0")/common.sh"

# A site's file for the C++ reference, with the variables that such files set.
write_site_setup() {
    cat >"$1" <<'END'
SHELL = /bin/sh
RM = /bin/rm -f
TOPdir = .
INCdir = $(TOPdir)/src
HPCG_INCLUDES = -I$(INCdir) -I$(INCdir)/$(arch) $(MPinc)
HPCG_DEFS = $(HPCG_OPTS) $(HPCG_INCLUDES)
CXX = mpicxx
CXXFLAGS = $(HPCG_DEFS) -std=c++11 -O3 -ffast-math -fopenmp -DSITE_MARK=7
LINKER = $(CXX)
LINKFLAGS = $(CXXFLAGS)
ARFLAGS = r
END
}

test_plain_make_takes_every_library() {
    copy_build_files
    expect_status 0 make -C tree WERROR=yes
    expect_no_match Warning err.txt
    expect_built tree/bin/xhpcg mpi=1 openmp=1 hwloc=1 jansson=1 standard=201112
}

test_each_library_can_be_left_out() {
    copy_build_files
    for name in MPI OPENMP HWLOC JANSSON CUDA; do
        expect_status 0 make -C tree NVCC='echo compute_90' "$name=no"
        expect_built tree/bin/xhpcg "${name,,}=0"
        expect_equal "$(grep -Ec '^(mpi|openmp|hwloc|jansson|cuda)=1' built.txt)" 4
    done
}

test_a_build_that_finds_no_mpi_says_so_every_time() {
    copy_build_files
    mkdir path
    printf '#!/bin/sh\nexec gcc "$@"\n' >path/mpicc
    chmod +x path/mpicc
    for _ in 1 2; do
        PATH=$PWD/path:$PATH expect_status 0 make -C tree
        expect_match 'no MPI.*ONE RANK ONLY.*make deps' err.txt
    done
    expect_built tree/bin/xhpcg mpi=0 openmp=1
}

test_what_is_asked_for_and_absent_stops_the_build() {
    copy_build_files
    expect_status 2 make -C tree arch=Linux_MPI CC=gcc
    expect_match 'needs MPI' err.txt
    expect_status 2 make -C tree arch=MPI_CUDA NVCC=no-such-nvcc
    expect_match 'needs CUDA' err.txt
    expect_status 2 make -C tree CC=no-such-cc
    expect_match "'no-such-cc' does not run" err.txt
    expect_status 2 make -C tree arch=Typo
    expect_match 'no setup/Make.Typo.*Linux_MPI' err.txt
    expect_status 2 make -C tree MPI=perhaps
    expect_match 'MPI is auto, yes or no' err.txt
    [[ ! -e tree/build ]]
}

test_setup_files_under_the_usual_names() {
    copy_build_files
    while read -r arch words; do
        expect_status 0 make -C tree NVCC='echo compute_90' arch="$arch"
        # shellcheck disable=SC2086
        expect_built tree/bin/xhpcg $words
    done <<'END'
Linux_MPI mpi=1 openmp=0
MPI_GCC_OMP mpi=1 openmp=1
GCC_OMP mpi=0 openmp=1
Linux_Serial mpi=0 openmp=0
MPI_CUDA mpi=1 cuda=1
CUDA mpi=0 cuda=1
END
}

test_setup_files_for_other_compilers_name_them() {
    copy_build_files
    while read -r arch command; do
        expect_status 0 make -sC tree arch="$arch" print-COMPILER
        expect_match "^$command\$" out.txt
    done <<'END'
CLANG_OMP clang
MPI_ARMCLANG_OMP env OMPI_CC=armclang MPICH_CC=armclang mpicc
ICPC_OMP icx
MPIICPC_OMP mpiicx
MPI_ICPC mpicc
END
}

test_a_sites_cxx_setup_file() {
    copy_build_files
    write_site_setup tree/setup/Make.Site
    expect_status 0 make -C tree arch=Site WERROR=yes
    expect_built tree/bin/xhpcg mpi=1 openmp=1 hwloc=1 mark=7 standard=201112

    echo 'HPCG_OPTS = -DHPCG_NO_MPI -DHPCG_NO_OPENMP' >>tree/setup/Make.Site
    expect_status 0 make -C tree arch=Site
    expect_built tree/bin/xhpcg mpi=0 openmp=0
}

test_a_setup_file_that_gives_mpi_by_its_paths() {
    copy_build_files
    write_site_setup tree/setup/Make.Site
    printf '%s\n' 'CXX = g++' "MPinc = $(mpicc --showme:compile)" "MPlib = $(mpicc --showme:link)" \
        'LINKFLAGS = -Wl,--defsym=from_linkflags=1' 'HPCG_LIBS = -Wl,--defsym=from_libs=1' \
        >>tree/setup/Make.Site
    expect_status 0 make -C tree arch=Site
    expect_built tree/bin/xhpcg mpi=1 openmp=1
    expect_equal "$(nm tree/bin/xhpcg | grep -Ec 'from_(linkflags|libs)')" 2
}

test_fast_math_reaches_neither_compiler_nor_linker() {
    copy_build_files
    for compiler in g++ clang++; do
        command -v $compiler >/dev/null || continue
        for flags in -ffast-math -Ofast '-funsafe-math-optimizations -ffinite-math-only'; do
            expect_status 0 make -C tree MPI=no CXX=$compiler CXXFLAGS="$flags" LDFLAGS="$flags"
            expect_built tree/bin/xhpcg
        done
    done
}

test_configure_outside_the_checkout() {
    copy_build_files
    mkdir folder
    (cd folder && ../tree/configure --prefix=installed Linux_MPI)
    expect_status 0 make -C folder bin/xhpcg
    expect_built folder/bin/xhpcg mpi=1 openmp=0
    cmp folder/bin/hpcg.dat tree/hpcg.dat

    write_site_setup folder/setup/Make.Linux_MPI
    expect_status 0 make -C folder install
    expect_built folder/installed/bin/xhpcg openmp=1 mark=7
    [[ ! -e tree/build && ! -e tree/bin ]]
}

test_configure_in_the_checkout() {
    copy_build_files
    (cd tree && ./configure GCC_OMP)
    cmp tree/Makefile "$ROOT/Makefile"
    expect_status 0 make -C tree
    expect_built tree/bin/xhpcg mpi=0 openmp=1
}

test_configure_refuses_mistakes() {
    copy_build_files
    expect_status 2 tree/configure
    expect_match Linux_MPI err.txt
    expect_status 2 tree/configure Typo
    expect_match 'there is no .*setup/Make.Typo' err.txt
    echo 'mine:' >Makefile
    expect_status 2 tree/configure Linux_MPI
    expect_equal "$(cat Makefile)" mine:
}

test_the_command_line_beats_the_setup_file() {
    copy_build_files
    expect_status 0 make -C tree arch=MPI_GCC_OMP VERBOSE=yes \
        CXX=mpicxx CXXFLAGS='$(HPCG_DEFS) -O2 -std=gnu++17 -fopenmp -DSITE_MARK=3'
    expect_match 'mpicxx -x c .*-O2 .*-fno-fast-math' err.txt
    expect_built tree/bin/xhpcg mpi=1 openmp=1 mark=3
}

test_cmake() {
    need cmake
    copy_build_files
    expect_status 0 cmake -S tree -B folder -DHPCG_ENABLE_MPI=ON -DHPCG_ENABLE_OPENMP=ON \
        -DCMAKE_CXX_FLAGS='-ffast-math -DSITE_MARK=5'
    expect_status 0 make -C folder
    expect_built folder/xhpcg mpi=1 openmp=1 mark=5

    expect_status 0 cmake -S tree -B folder -DHPCG_ENABLE_MPI=OFF -DHPCG_ENABLE_OPENMP=OFF \
        -DCMAKE_INSTALL_PREFIX="$PWD/installed"
    expect_status 0 make -C folder install
    expect_built installed/bin/xhpcg mpi=0 openmp=0

    expect_status 1 cmake -S tree -B tree
    cmp tree/Makefile "$ROOT/Makefile"
}

test_only_what_changed_is_rebuilt() {
    copy_build_files
    expect_status 0 make -C tree
    expect_status 0 make -C tree
    expect_no_match 'compile|link' out.txt

    expect_status 0 make -C tree --assume-new=src/has.h
    expect_match 'compile build/src/main.o' out.txt
    expect_no_match 'width' out.txt

    expect_status 0 make -C tree CFLAGS="-DSITE_MARK=2 -DQUOTED='\"a b\"'"
    expect_built tree/bin/xhpcg mark=2
    expect_status 0 make -C tree CFLAGS="-DSITE_MARK=2 -DQUOTED='\"a b\"'"
    expect_no_match 'compile|link' out.txt
}

test_bin_holds_the_last_build_asked_for() {
    copy_build_files
    expect_status 0 make -C tree BUILD=first
    expect_status 0 make -C tree BUILD=second MPI=no
    expect_status 0 make -C tree BUILD=first
    expect_built tree/bin/xhpcg mpi=1
}

test_kernels_are_compiled_for_each_instruction_set() {
    [[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
    copy_build_files
    expect_status 0 make -C tree
    expect_equal "$(nm tree/bin/xhpcg | sed -n 's/.* width_//p' | LC_ALL=C sort | xargs)" \
        'avx2 avx2_gather avx512 avx512_gather baseline'
}

test_an_edited_hpcg_dat_is_never_overwritten() {
    copy_build_files
    expect_status 0 make -C tree install DESTDIR="$PWD/a stage" PREFIX=/opt
    cmp tree/hpcg.dat tree/bin/hpcg.dat
    cmp tree/hpcg.dat 'a stage/opt/bin/hpcg.dat'

    echo edited | tee tree/bin/hpcg.dat 'a stage/opt/bin/hpcg.dat'
    touch --date=tomorrow tree/hpcg.dat
    expect_status 0 make -C tree clean
    expect_status 0 make -C tree install DESTDIR="$PWD/a stage" PREFIX=/opt
    expect_equal "$(cat tree/bin/hpcg.dat 'a stage/opt/bin/hpcg.dat' | xargs)" 'edited edited'
}

test_clean_leaves_what_the_build_did_not_make() {
    copy_build_files
    mkdir -p home/src
    expect_status 2 make -C tree BUILD="$PWD/home" clean
    expect_status 2 make -C tree BUILD=. clean
    [[ -d home/src && -d tree/src ]]

    expect_status 0 make -C tree
    touch tree/build/notes
    expect_status 0 make -C tree clean
    expect_equal "$(cd tree && echo build/* bin/*)" 'build/notes bin/hpcg.dat'
}

test_a_checkout_whose_path_has_spaces() {
    copy_build_files
    mv tree 'a tree'
    expect_status 0 make -C 'a tree'
    expect_built 'a tree/bin/xhpcg' mpi=1
}

run_tests
