# shellcheck shell=bash
# What the tests of the build share.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runs/lib.sh"

# run_smallest_box COMMAND...: on the quick path. The run must be valid.
run_smallest_box() {
    forget_run
    expect_status 0 "$@" --nx=16 --ny=16 --nz=16 --rt=0
    expect_valid
}

# stand_in NAME COMMANDS: a script of that name, first on the PATH.
stand_in() {
    mkdir -p path
    printf '#!/bin/sh\n%s\n' "$2" >"path/$1"
    chmod +x "path/$1"
    PATH=$PWD/path:$PATH
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

# The real build files around a tiny program, in ./tree, so that each route takes a second.
# The program prints what it was built with.
copy_build_files() {
    mkdir -p tree/docs
    cp -R "$ROOT"/{Makefile,configure,CMakeLists.txt,hpcg.dat,make,setup,packaging,.git{attributes,ignore}} tree
    install -D /dev/stdin tree/tools/compare/__main__.py <<<'print("compared")'
    cp -R "$ROOT"/testing/builds/miniature/* tree
    install -D -m 644 -t tree/src/base "$ROOT"/src/base/{version,build_info}.h
    touch tree/README.md tree/docs/page.md
    twins mpi mpi.h 'MPI_Initialized(&(int){0}) == MPI_SUCCESS'
    twins openmp omp.h 'omp_get_max_threads() > 0'
    twins hwloc hwloc.h 'hwloc_get_api_version() > 0'
    twins jansson jansson.h 'json_is_null(json_null())'
}

# twins LIBRARY HEADER CALL: writes has_LIBRARY(), with and without the library.
twins() {
    printf '#include "has.h"\n#include <%s>\nint has_%s(void) { return %s; }\n' \
        "$2" "$1" "$3" >"tree/src/with_$1.c"
    printf '#include "has.h"\nint has_%s(void) { return 0; }\n' "$1" >"tree/src/with_no$1.c"
}

# expect_built PROGRAM WORD...: the miniature prints each word, and its arithmetic is IEEE's.
expect_built() {
    local word
    "$1" >built.txt
    shift
    for word in "$@" sees_nan=1 keeps_subnormals=1; do expect_match "^$word\$" built.txt; done
}

# expect_installed_library PREFIX: both forms show only the public names.
expect_installed_library() {
    nm --defined-only --dynamic "$1/lib/libswift_hpcg.so" >shared.names
    nm --defined-only --extern-only "$1/lib/libswift_hpcg.a" | grep ' ' >static.names
    expect_match ' T swift_hpcg_' shared.names
    expect_equal "$(cut -d ' ' -f 3 static.names)" "$(cut -d ' ' -f 3 shared.names)"
    expect_count "$(wc -l <shared.names)" ' swift_hpcg_' shared.names
}

# build_example PREFIX NAME: ./shared and ./static, from the installed copy by pkg-config alone.
build_example() {
    local flags
    cp "$1/share/doc/swift-hpcg/examples/$2.c" example.c
    flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs swift-hpcg)
    eval "cc example.c $flags -o shared"
    expect_match 'NEEDED.*libswift_hpcg\.so\.[0-9]+]' <(readelf --dynamic shared)
    flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --static --cflags --libs swift-hpcg)
    eval "cc example.c ${flags/-lswift_hpcg/-l:libswift_hpcg.a} -o static"
}
