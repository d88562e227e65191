#!/usr/bin/env bash
# No result is lost, and nothing hangs, when the world interferes with a run.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# start_long_run RANKS OPTION...: sets `job`, and leaves each rank's process id in pids.
start_long_run() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    launch "$1" 1 sh -c 'echo $$ >>pids && exec "$@"' - "$XHPCG" --rt=250 "${@:2}" >out.txt 2>err.txt &
    job=$!
    trap 'xargs kill -KILL <pids 2>/dev/null' EXIT
}

has_finished_two_sets() {
    grep -rq --include='hpcg2*' '^Call \[1\] Scaled' .
}

signal_one_rank() {
    kill "-$1" "$(tail -n 1 pids)"
}

# finish_run: sets `status`.
finish_run() {
    status=0
    wait "$job" || status=$?
    trap - EXIT
}

test_sigusr1_on_one_rank_ends_the_run_with_a_true_report() {
    start_long_run 3 -n16
    wait_until has_finished_two_sets
    signal_one_rank USR1
    finish_run
    ((status == 0))
    expect_valid
    expect_value 'Implementation::Ended early by' SIGUSR1
    expect_value 'Iteration Count Information::Total number of reference iterations' \
        $((50 * $(grep -c '^Call .* Scaled Residual' <(grep -v Iterations hpcg2*.txt))))
    expect_match 'must be at least=1800$' HPCG-*.txt
}

test_sigusr1_before_the_sets_leaves_one() {
    start_long_run 1 -n48
    wait_until grep -q 1/8 out.txt
    signal_one_rank USR1
    finish_run
    ((status == 0))
    expect_valid
    expect_value 'Implementation::Ended early by' SIGUSR1
}

test_a_killed_rank_hangs_no_one() {
    start_long_run 3 -n16
    wait_until has_finished_two_sets
    signal_one_rank KILL
    finish_run
    ((status != 0 && status != 124)) || fail "the launcher ended with status $status"
    ! compgen -G 'HPCG-*' || fail "there is a report"
}

test_a_report_that_cannot_be_written_goes_to_the_screen() {
    start_long_run 2 -n16 --output=results
    wait_until has_finished_two_sets
    mv results moved && touch results
    signal_one_rank USR1
    finish_run
    ((status == 1))
    expect_match "^$RATING=" out.txt
    expect_match 'could not be written: Not a directory' err.txt
}

test_runs_in_one_folder_and_second_keep_all_results() {
    local run jobs=()
    for run in 16 24 32; do
        "$XHPCG" "$run" 16 16 --quiet --json &
        jobs+=($!)
    done
    for run in "${jobs[@]}"; do wait "$run"; done
    [[ $(grep -h '^Local Domain Dimensions::nx=' HPCG-*.txt | cut -d = -f 2 | sort | xargs) == '16 24 32' ]]
    [[ $(grep -l 'Scaled Residual' hpcg2*.txt | wc -l) == 3 && $(echo HPCG-*.json | wc -w) == 3 ]]
}

test_a_closed_screen_costs_no_result() {
    "$XHPCG" -n16 | true
    expect_valid
}

run_tests
