#!/usr/bin/env bash
# No result is lost, and nothing hangs, when the world interferes with a run.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# start_long_run RANKS OPTION...: sets `job`, and leaves rank N's process id in pid.N.
start_long_run() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    launch "$1" 1 sh -c 'echo $$ >"pid.${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" && exec "$@"' - \
        "$XHPCG" --rt=250 "${@:2}" >out.txt 2>err.txt &
    job=$!
    trap 'cat pid.* | xargs kill -KILL 2>/dev/null' EXIT
}

has_finished_two_sets() {
    grep -rq --include='hpcg2*' '^Call \[1\] Scaled' .
}

# signal_rank RANK SIGNAL
signal_rank() {
    kill "-$2" "$(<"pid.$1")"
}

# has_warned_of_a_stall TIMES
has_warned_of_a_stall() {
    (($(grep -c '^xhpcg: No set has ended for [0-9. mins]*, where one usually takes' err.txt) >= $1))
}

# finish_run: sets `status`.
finish_run() {
    status=0
    wait "$job" || status=$?
    trap - EXIT
}

# Sets `disk` to the folder of a file system of 512 kB, which goes when the test ends.
make_small_disk() {
    mkdir mount
    unshare -rm mount -t tmpfs none mount 2>/dev/null || skip "no file system can be mounted here"
    local test=$BASHPID
    unshare -rm sh -c "mount -t tmpfs -o size=512k none mount && touch mount/ready &&
        exec tail --pid=$test -f /dev/null" &
    disk=/proc/$!/root$PWD/mount
    wait_until test -e "$disk/ready"
}

fill_disk() {
    ! cat /dev/zero >>"$disk/filler" 2>/dev/null
}

test_sigusr1_on_one_rank_ends_the_run_with_a_true_report() {
    start_long_run 3 -n16
    wait_until has_finished_two_sets
    signal_rank 2 USR1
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
    signal_rank 0 STOP
    local sets_done
    sets_done=$(grep -c '^Set .* Seconds' hpcg2*.txt) || true
    signal_rank 0 USR1
    signal_rank 0 CONT
    finish_run
    ((status == 0))
    expect_valid
    expect_value 'Implementation::Ended early by' SIGUSR1
    ((sets_done == 0)) || skip "the sets began before the signal could be sent"
    expect_value 'Implementation::Timed sets' 1
}

test_any_signal_from_the_first_moment_leaves_a_report() {
    local signal
    export UCX_DEBUG_SIGNO=0 # Or MPICH's UCX takes SIGHUP, which then ends nothing.
    for signal in TERM INT HUP QUIT USR2 ALRM XCPU RTMIN+1; do
        env --default-signal "$XHPCG" -n16 --rt=250 >out.txt 2>err.txt &
        job=$!
        wait_until test "/proc/$job/exe" -ef "$XHPCG"
        wait_until grep -q '^SigIgn:.*[13579bdf]......$' "/proc/$job/status" # SIGXFSZ's bit, which is set last
        kill -s "$signal" "$job"
        wait "$job"
        expect_valid
        expect_value 'Implementation::Ended early by' "SIG$signal"
        forget_run
    done
}

# The other rank stands still, so the first signal cannot end the run.
test_a_second_signal_kills_and_the_provisional_report_stays() {
    start_long_run 2 -n16
    wait_until has_finished_two_sets
    signal_rank 1 STOP
    wait_until has_warned_of_a_stall 1
    signal_rank 0 TERM
    wait_until has_warned_of_a_stall 2
    signal_rank 0 TERM
    finish_run
    ((status != 0 && status != 124)) || fail "the launcher ended with status $status"
    ! compgen -G 'HPCG-*' || fail "there is a report"
    [[ $(head -n 1 unfinished-*.txt) == Unfinished-Run ]]
    expect_match '^Final Summary::GFLOP/s so far \(not an HPCG result\)=[0-9]+\.[0-9]+$' unfinished-*.txt
    expect_no_match 'PASSED|VALID|rating' unfinished-*.txt
}

# Each set seems to take 700 s, so each renews it.
test_the_provisional_report_is_renewed() {
    FAULT=long-sets XHPCG=$FAULTY_XHPCG start_long_run 1 -n16 --rt=2000000000
    wait_until grep -rEq --include='unfinished-*' '^So far::Timed sets=[0-9]{2}' .
    signal_rank 0 TERM
    finish_run
    ((status == 0))
    ! compgen -G 'unfinished-*' || fail "a finished run left its provisional report"
}

test_a_full_disk_is_refused_at_once() {
    make_small_disk
    printf 'mine\nmine\n16 16 16\n1800\n' | tee original >"$disk/hpcg.dat"
    fill_disk
    local option
    for option in --rt=250 --tune; do
        expect_status 2 "$XHPCG" -n16 "$option" --output="$disk"
        expect_match 'No space left on device' err.txt
    done
    [[ $(find "$disk/" -type f | wc -l) == 3 ]]
    cmp original "$disk/hpcg.dat"
}

has_lost_the_log() {
    local size
    size=$(stat -c %s "$disk"/hpcg2*.txt) && ((size > 0 && size % $(getconf PAGESIZE) == 0))
}

test_a_disk_that_fills_up_costs_only_the_log() {
    make_small_disk
    start_long_run 1 -n16 --output="$disk"
    wait_until compgen -G "$disk/unfinished-*"
    fill_disk
    wait_until has_lost_the_log
    signal_rank 0 TERM
    finish_run
    cp "$disk"/HPCG-* .
    expect_valid
    expect_match '^Health::Suspect=none$' HPCG-*.txt
    expect_match 'The log .* could not be written: No space left on device' err.txt
    ((status == 1))
}

test_a_killed_rank_hangs_no_one() {
    start_long_run 3 -n16
    wait_until has_finished_two_sets
    signal_rank 2 KILL
    finish_run
    ((status != 0 && status != 124)) || fail "the launcher ended with status $status"
    ! compgen -G 'HPCG-*' || fail "there is a report"
}

test_a_report_that_cannot_be_written_goes_to_the_screen() {
    start_long_run 2 -n16 --output=results
    wait_until has_finished_two_sets
    mv results moved && touch results
    signal_rank 1 USR1
    finish_run
    ((status == 1))
    expect_match "^$RATING=" out.txt
    expect_match 'report .* could not be written: Not a directory' err.txt
    expect_match '^xhpcg: HPCG result is VALID with a GFLOP/s rating of [0-9.]+$' err.txt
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
