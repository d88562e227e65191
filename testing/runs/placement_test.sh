#!/usr/bin/env bash
# Placement by real ranks and a real OpenMP runtime, held to two cores of this machine.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/lib.sh"

# plan RANKS THREADS [VARIABLE=VALUE]...: a dry run. THREADS is "unset" for no OMP_NUM_THREADS.
plan() {
    local ranks=$1 threads=$2 unset=() cpus
    shift 2
    need taskset lscpu
    # One hardware thread from each of two cores.
    cpus=$(lscpu --parse=cpu,core | awk -F, '!/^#/ && !seen[$2]++ && ++count <= 2 { print $1 }' | paste -sd,)
    [[ $(env -u OMP_NUM_THREADS taskset -c "$cpus" nproc) == 2 ]] || skip "two cores are needed"
    if [[ $threads == unset ]]; then unset=(-u OMP_NUM_THREADS) threads=1; fi
    expect_status 0 launch "$ranks" "$threads" env "${unset[@]}" "$@" taskset -c "$cpus" \
        "$XHPCG" -n16 --device=cpu --dry-run
}

test_one_rank_takes_every_core() {
    plan 1 unset
    expect_match '=2 threads pinned to cores' out.txt
}

test_a_rank_on_each_core_has_one_thread_and_its_own_core() {
    plan 2 unset
    [[ $(grep -o '=1 thread pinned to core .*' out.txt | sort -u | wc -l) == 2 ]] || fail "$(cat out.txt)"
}

test_more_ranks_than_cores_are_not_pinned() {
    plan 3 unset
    [[ $(grep -c '=1 thread on cores' out.txt) == 3 ]] || fail "$(cat out.txt)"
    expect_match 'outnumber' out.txt
}

test_the_users_thread_count_stands() {
    plan 2 3
    expect_match '=3 threads on cores' out.txt
    expect_match 'outnumber' out.txt
}

test_binding_by_openmp_does_not_hide_cores() {
    plan 1 unset OMP_PROC_BIND=true OMP_PLACES=cores
    expect_match '=2 threads pinned to cores' out.txt
}

test_binding_by_openmp_is_not_overruled() {
    plan 2 unset OMP_PLACES=cores
    [[ $(grep -o '=1 thread pinned to core .*' out.txt | sort -u | wc -l) == 1 ]] || fail "$(cat out.txt)"
    expect_match 'outnumber' out.txt
}

test_pinning_can_be_forbidden() {
    plan 2 unset OMP_PROC_BIND=false
    expect_match '=1 thread on cores' out.txt
    expect_no_match 'pinned' out.txt
}

run_tests
