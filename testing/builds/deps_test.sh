#!/usr/bin/env bash
# `make deps`, against stand-ins for the package manager: nothing is really installed.
# shellcheck source=testing/builds/common.sh disable=SC2016
source "$(dirname "$0")/common.sh"

# machine USER_ID: lacks libhwloc-dev, and has an MPI that works only once apt-get has installed.
machine() {
    copy_build_files
    touch calls
    stand_in id "echo $1"
    stand_in dpkg-query 'case "$*" in *libhwloc-dev) exit 1 ;; *) echo installed ;; esac'
    stand_in apt-get "echo apt-get \"\$@\" >>$PWD/calls; [ \$1 = update ] || rm $PWD/path/mpicc"
    stand_in sudo "echo sudo \"\$@\" >>$PWD/calls; exec \"\$@\""
    stand_in mpicc 'exec gcc "$@"'
}

test_root_installs_what_is_missing_and_builds_with_it_in_the_same_call() {
    machine 0
    expect_status 0 make -C tree deps run
    expect_match '^apt-get install .*--no-install-recommends libhwloc-dev$' calls
    expect_no_match sudo calls
    expect_match 'mpirun ' out.txt
    expect_match '^mpi=1' out.txt
}

test_an_ordinary_user_goes_through_sudo() {
    machine 1000
    expect_status 0 make -C tree deps all
    expect_match '^sudo .*apt-get install .*libhwloc-dev$' calls
    expect_built tree/bin/xhpcg mpi=1
}

test_a_user_without_sudo_is_told_what_to_ask_for_and_still_gets_a_run() {
    machine 1000
    stand_in sudo 'exit 1'
    expect_status 0 make -C tree deps run
    expect_match 'apt-get install libhwloc-dev$' err.txt
    expect_match 'ONE RANK ONLY' err.txt
    expect_match '^mpi=0' out.txt
}

test_nothing_is_called_when_nothing_is_missing() {
    machine 1000
    stand_in dpkg-query 'echo installed'
    expect_status 0 make -C tree deps
    expect_no_match . calls
}

test_python_packages_are_installed_once_and_a_failure_is_tried_again() {
    machine 0
    install -D "$ROOT/testing/requirements.txt" tree/testing/requirements.txt
    install -D /dev/stdin tree/testing/run <<<'echo tests ran'
    stand_in pip "echo pip >>$PWD/calls; [ -e $PWD/online ]"
    stand_in python3 'install -D "$(command -v pip)" "$3/bin/pip"'
    expect_status 0 make -C tree deps test
    expect_match 'Going on' err.txt
    expect_match 'tests ran' out.txt

    stand_in apt-get true
    touch online
    for _ in 1 2; do expect_status 0 make -C tree deps test; done
    expect_count 2 '^pip' calls
}

test_a_failed_install_stops_the_build() {
    machine 0
    stand_in apt-get 'exit 100'
    expect_status 2 make -C tree deps run
    [[ ! -e tree/build ]]
}

SIDE_BY_SIDE=yes run_tests
