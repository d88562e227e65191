#!/usr/bin/env bash
# The revision that a program reports, and the tarball, on the miniature.
# shellcheck source=testing/builds/common.sh
source "$(dirname "$0")/common.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z

# commit: of all that is in ./tree. Sets $hash.
commit() {
    need git
    git -C tree init --quiet
    git -C tree add --all
    git -C tree commit --quiet --allow-empty --message=test
    hash=$(git -C tree rev-parse HEAD)
}

# expect_revision FOLDER REVISION [SETTING...]
expect_revision() {
    expect_status 0 make -C "$1" arch=Linux_Serial "${@:3}"
    expect_built "$1/bin/xhpcg" "revision=$2"
}

# Where the tests run from a tarball, the copied file is no longer git's template.
fresh_miniature() {
    copy_build_files
    echo '$''Format:%H %ct$' >tree/make/revision
}

test_a_checkout_names_its_commit_and_a_new_one_costs_one_object() {
    fresh_miniature
    expect_revision tree unknown
    commit
    expect_revision tree "$hash"
    expect_equal "$(grep compile out.txt | xargs)" 'compile build/src/base/build_info.o'
    echo >>tree/src/has.h
    expect_revision tree "$hash-modified"
}

test_tarballs_name_their_commit_even_inside_another_repository() {
    fresh_miniature
    commit
    git init --quiet .
    git commit --quiet --allow-empty --message=outer
    git -C tree archive --prefix=sources/ --output=../by-git.tar HEAD
    expect_status 0 make -C tree dist DIST=../by-make.tar.gz
    for tarball in by-git.tar by-make.tar.gz; do
        tar --extract --file=$tarball --strip-components=1 --one-top-level=unpacked
        expect_revision unpacked "$hash"
        echo >>unpacked/src/has.h
        expect_revision unpacked "$hash-modified"
        rm -r unpacked
    done
}

test_every_clone_and_the_tarball_itself_make_the_same_tarball() {
    fresh_miniature
    commit
    (umask 077 && git clone --quiet tree clone)
    mkdir -p clone/src/left/behind clone/tools/moved/__pycache__
    touch clone/tools/moved/__pycache__/old.pyc
    find clone/src -exec touch --date=yesterday {} +
    expect_status 0 make -C clone arch=Linux_Serial all dist DIST=../second.tar.gz
    expect_status 0 make -C tree dist DIST=../first.tar.gz
    cmp first.tar.gz second.tar.gz

    tar --extract --file=first.tar.gz
    expect_status 0 make -C swift-hpcg-* dist DIST=../third.tar.gz
    cmp first.tar.gz third.tar.gz
}

test_flags_are_recorded_as_they_were_given() {
    local flags="-DTEXT='\"a\\n%s ??/ b\"'"
    fresh_miniature
    expect_revision tree unknown WERROR=yes CFLAGS="$flags"
    grep -qF -- " $flags " built.txt
}

SIDE_BY_SIDE=yes run_tests
