#!/usr/bin/env bash
# Format and lint, on all of the project's code.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

# Other releases lay code out differently.
test_clang_format() {
    need clang-format-14
    cd "$ROOT"
    find src cuda include examples testing -type f -regex '.*\.\(c\|h\|cu\|cuh\|cpp\|hpp\)' -print0 |
        xargs -0 clang-format-14 --dry-run --Werror
}

test_shellcheck() {
    need shellcheck
    cd "$ROOT"
    grep -rlZE '^(#!.*[/ ](ba)?sh$|# shellcheck shell=)' configure .ci cuda make packaging testing tools |
        xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
}

test_ruff() {
    need ruff
    cd "$ROOT"
    export RUFF_NO_CACHE=true
    ruff check --config tools/ruff.toml tools
    ruff check --config tools/ruff.toml --target-version=py39 testing
    ruff format --diff --config tools/ruff.toml tools testing
    ruff check packaging
    ruff format --diff packaging
}

test_mypy() {
    need mypy
    python3 -c 'import matplotlib' || skip "matplotlib is not installed"
    mypy --config-file "$ROOT/tools/mypy.ini"
    mypy --config-file "$ROOT/packaging/mypy.ini"
}

test_recipes_parse_and_name_this_release() {
    need python3
    local release recipe
    release=$(make -sC "$ROOT" print-VERSION)
    for recipe in "$ROOT"/packaging/{easybuild/*.eb,reframe/*.py,spack/packages/*/package.py}; do
        python3 -m ast "$recipe" >/dev/null
        expect_match "${release//./\\.}" "$recipe"
    done
}

SIDE_BY_SIDE=yes run_tests
