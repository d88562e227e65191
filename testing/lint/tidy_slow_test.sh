#!/usr/bin/env bash
# clang-tidy on all of the project's C. Other releases add checks of their own.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

# Both twins of each optional library are checked, and the kernels in their narrowest and widest form.
test_clang_tidy() {
    need clang-tidy-14
    cd "$ROOT"
    set -o pipefail
    make -s lint-arguments | xargs -L 1 -P "$(nproc)" clang-tidy-14 --quiet 2>&1 |
        sed -E '/^[0-9]+ warnings? generated/d'
}

run_tests
