# shellcheck shell=bash
# What the tests of the build share.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runs/lib.sh"

# expect_valid_run COMMAND...: runs it on the smallest box, on the quick path.
expect_valid_run() {
    rm -f ./*_*.txt
    expect_status 0 "$@" --nx=16 --ny=16 --nz=16 --rt=0
    [[ $(grep -c '=PASSED' ./*_*.txt) == 4 ]] || fail "'$*' did not pass its four checks"
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

# The real build files around a tiny program, in ./tree, so that each route takes a second.
# The program prints what it was built with.
copy_build_files() {
    mkdir -p tree/docs
    cp -R "$ROOT"/{Makefile,configure,CMakeLists.txt,hpcg.dat,make,setup,packaging} tree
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
