#!/usr/bin/env bash
# Each way to drive the build, on a miniature program. release_slow_test.sh takes the real one.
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

instruction_sets_built() {
    nm tree/bin/xhpcg | sed -n 's/.* width_//p' | LC_ALL=C sort | xargs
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
    stand_in mpicc 'exec gcc "$@"'
    for _ in 1 2; do
        expect_status 0 make -C tree
        expect_match 'no MPI.*ONE RANK ONLY.*make deps' err.txt
    done
    expect_built tree/bin/xhpcg mpi=0 openmp=1
}

test_what_is_asked_for_and_absent_stops_the_build() {
    copy_build_files
    expect_status 2 make -C tree arch=Linux_MPI CC=gcc
    expect_match 'needs MPI.*MPI=no' err.txt
    expect_match 'mpi.h: No such file' err.txt
    expect_status 2 make -C tree arch=MPI_CUDA NVCC=no-such-nvcc
    expect_match 'needs CUDA' err.txt
    expect_status 2 make -C tree CC=no-such-cc
    expect_match 'no-such-cc: (command )?not found' err.txt
    expect_status 2 make -C tree arch=Linux_MPI CXXFLAGS=-fno-such-flag
    expect_match 'error: .*-fno-such-flag' err.txt
    expect_no_match 'needs MPI' err.txt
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

test_setup_files_for_other_compilers_reach_them() {
    copy_build_files
    for name in clang++ armclang++ icpx mpiicpx; do stand_in $name "echo $name"; done
    while read -r arch name; do
        expect_status 0 make -sC tree arch="$arch" print-COMPILER_VERSION
        expect_equal "$(cat out.txt)" "$name"
    done <<'END'
CLANG_OMP clang++
MPI_CLANG_OMP clang++
MPI_ARMCLANG_OMP armclang++
ICPC_OMP icpx
MPIICPC_OMP mpiicpx
MPI_ICPC icpx
MPI_ICPC_OMP icpx
END
}

# The edits are those of sites' scripts, which count on the reference's spacing.
test_each_stock_setup_file_obeys_sed() {
    copy_build_files
    sed -i -e 's/^CXX          = .*/CXX = gcc -DBY_CXX/' -e 's/^CXXFLAGS     = .*/& -DBY_FLAGS/' \
        -e 's/^LINKER       = $(CXX)/& -Lby_linker/' -e 's/^HPCG_LIBS     =/& -Lby_libs/' \
        -e 's/^MPdir        =/& by_folder/' -e 's/^MPinc        =/& -I$(MPdir)/' tree/setup/Make.*
    for setup in tree/setup/Make.*; do
        expect_status 0 make -sC tree arch="${setup##*.}" MPI=no OPENMP=no HWLOC=no JANSSON=no CUDA=no \
            print-SITE_COMPILE print-SITE_LINK print-LIBS
        expect_match '^gcc -DBY_CXX -I.*-Iby_folder .*-DBY_FLAGS' out.txt
        expect_match '^gcc -DBY_CXX -Lby_linker .*-DBY_FLAGS' out.txt
        expect_match '^-Lby_libs' out.txt
    done
}

test_a_setup_file_that_includes_a_stock_one_and_names_a_c_compiler() {
    copy_build_files
    printf '%s\n' 'include setup/Make.GCC_OMP' 'CC = gcc -DSITE_MARK=4' >tree/setup/Make.Site
    stand_in g++ false
    expect_status 0 make -C tree arch=Site
    expect_built tree/bin/xhpcg mpi=0 mark=4
}

test_mplib_may_hold_anything_where_a_wrapper_links_mpi() {
    copy_build_files
    expect_status 0 make -C tree arch=Linux_MPI MPlib='/usr/lib /no/such/libmpi.a -lnothing'
    expect_built tree/bin/xhpcg mpi=1
}

test_a_static_link_takes_the_libraries_that_allow_it() {
    copy_build_files
    echo 'LINKER = $(CXX) -static' >>tree/setup/Make.GCC_OMP
    expect_status 0 make -C tree arch=GCC_OMP install PREFIX="$PWD/prefix"
    expect_built prefix/bin/xhpcg openmp=1 jansson=1
    expect_no_match NEEDED <(readelf --dynamic prefix/bin/xhpcg)
    grep -q hwloc=1 built.txt || expect_match 'no HWLOC.*statically' err.txt
}

# Like nvc, it stops at any switch that it does not know.
test_a_compiler_gets_only_the_flags_that_it_takes() {
    copy_build_files
    stand_in picky 'for word; do
        shift
        case $word in
        -Kieee) word=-DSITE_MARK=9 ;;
        -Wall | -fPIC | -fopenmp) ;;
        -W* | -f* | -MP | -mavx512* | -dumpmachine) echo "Unknown switch: $word" >&2 && exit 1 ;;
        esac
        set -- "$@" "$word"
    done
    exec gcc "$@"'
    expect_status 0 make -C tree CC=picky
    expect_built tree/bin/xhpcg openmp=1 mark=9
    [[ $(uname -m) == x86_64 ]] || return 0
    expect_match 'no AVX512 kernels' err.txt
    expect_equal "$(instruction_sets_built)" 'avx2 avx2_gather baseline'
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

test_an_edit_counts_in_configures_copy_of_the_setup_file_and_in_the_original() {
    copy_build_files
    mkdir folder
    env --chdir=folder ../tree/configure Linux_Serial
    sed -i 's/-O3/-DSITE_MARK=1/' tree/setup/Make.Linux_Serial
    expect_status 0 make -C folder
    expect_built folder/bin/xhpcg mark=1

    env --chdir=folder ../tree/configure Linux_Serial
    sed -i 's/MARK=1/MARK=2/' folder/setup/Make.Linux_Serial
    env --chdir=folder ../tree/configure Linux_Serial
    expect_status 0 make -C folder
    expect_built folder/bin/xhpcg mark=2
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
    expect_match 'mpicxx .*-O2 .*-xc .*-fno-fast-math' err.txt
    expect_built tree/bin/xhpcg mpi=1 openmp=1 mark=3
}

test_cmake() {
    need cmake
    copy_build_files
    expect_status 0 cmake -S tree -B folder -DHPCG_ENABLE_MPI=ON -DHPCG_ENABLE_OPENMP=ON \
        -DCMAKE_CXX_FLAGS='-ffast-math -DSITE_MARK=5'
    expect_status 0 make -C folder
    expect_built folder/xhpcg mpi=1 openmp=1 mark=5
    DESTDIR="$PWD/by cmake" expect_status 0 cmake --install folder --prefix /opt
    expect_status 0 make -C tree install DESTDIR="$PWD/by-make" PREFIX=/opt
    diff <(find 'by cmake' -printf '%P %y %m\n' | sort) <(find by-make -printf '%P %y %m\n' | sort)
    expect_built 'by cmake/opt/bin/xhpcg' mark=5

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
    expect_equal "$(instruction_sets_built)" 'avx2 avx2_gather avx512 avx512_gather baseline'
}

test_the_installed_library_and_tool() {
    copy_build_files
    expect_status 0 make -C tree install PREFIX='../a prefix' CFLAGS=-flto
    rm -r tree
    expect_equal "$('a prefix/bin/hpcg-compare')" compared
    expect_installed_library 'a prefix'
    build_example 'a prefix' threads
    ./shared
    ./static
}

test_xhpcg_is_built_and_installed_without_python() {
    copy_build_files
    stand_in python3 'exit 127'
    expect_status 0 make -C tree install arch=Linux_Serial PREFIX="$PWD/prefix"
    expect_match 'no hpcg-compare' err.txt
    expect_built prefix/bin/xhpcg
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

SIDE_BY_SIDE=yes run_tests
