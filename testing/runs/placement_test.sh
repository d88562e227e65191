#!/usr/bin/env bash
# Placement by real ranks and a real OpenMP runtime, held to two cores of this machine.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# Holds the test's shell, and so the launcher too, to one hardware thread of each of two cores.
take_two_cores() {
    need taskset lscpu
    CPUS=$(lscpu --parse=cpu,core | awk -F, '!/^#/ && !seen[$2]++ && ++count <= 2 { print $1 }' | paste -sd,)
    [[ $(env -u OMP_NUM_THREADS taskset -c "$CPUS" nproc) == 2 ]] || skip "two cores are needed"
    taskset -cp "$CPUS" "$BASHPID" >/dev/null
}

# plan RANKS THREADS [VARIABLE=VALUE]...: a dry run. THREADS is "unset" for no OMP_NUM_THREADS.
plan() {
    local ranks=$1 threads=$2 unset=()
    shift 2
    take_two_cores
    if [[ $threads == unset ]]; then unset=(-u OMP_NUM_THREADS) threads=1; fi
    expect_status 0 launch "$ranks" "$threads" env "${unset[@]}" "$@" "$XHPCG" -n16 --device=cpu --dry-run
}

# expect_own_cores RANKS
expect_own_cores() {
    [[ $(grep -o '=1 thread pinned to core .*' out.txt | sort -u | wc -l) == "$1" ]] || fail "$(cat out.txt)"
}

need_open_mpi() {
    "${MPIRUN:-mpirun}" --version | grep -Eq 'Open MPI|OpenRTE' || skip "the launcher is not Open MPI's"
}

test_one_rank_takes_every_core() {
    plan 1 unset
    expect_match '=2 threads pinned to cores' out.txt
}

test_a_rank_on_each_core_has_one_thread_and_its_own_core() {
    plan 2 unset
    expect_own_cores 2
    expect_no_match outnumber out.txt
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

test_inherited_places_do_not_stack_ranks() {
    local setting
    for setting in OMP_PLACES=cores OMP_PROC_BIND=close; do
        plan 2 1 "$setting"
        expect_own_cores 2
        expect_match 'placed them itself' out.txt
        expect_no_match outnumber out.txt
    done
    plan 1 2 OMP_PROC_BIND=master OMP_PLACES=cores
    expect_match '=2 threads pinned to cores' out.txt
}

test_places_that_crowd_nothing_are_kept() {
    take_two_cores
    plan 1 1 "OMP_PLACES={${CPUS#*,}}"
    expect_own_cores 1
    expect_no_match 'placed them itself' out.txt
}

# The runtime could put its threads back at any later parallel region.
test_moved_threads_stay_through_a_run() {
    take_two_cores
    OMP_NUM_THREADS=2 OMP_PROC_BIND=master OMP_PLACES=cores "$XHPCG" -n16 --rt=300 >out.txt 2>&1 &
    local pid=$! bindings
    wait_until grep -qs 'Scaled Residual' -r . --include='hpcg2*'
    bindings=$(grep -h Cpus_allowed_list /proc/$pid/task/*/status | cut -f 2 | sort -u | xargs)
    kill -USR1 $pid
    wait $pid
    [[ " $bindings " == *" ${CPUS%,*} "* && " $bindings " == *" ${CPUS#*,} "* ]] || fail "$bindings"
}

test_threads_outgrow_the_core_that_mpirun_bound_them_to() {
    need_open_mpi
    take_two_cores
    OMP_NUM_THREADS=2 expect_status 0 "${MPIRUN:-mpirun}" -np 1 "$XHPCG" -n16 --rt=1800 --dry-run
    expect_match '=2 threads pinned to cores' out.txt
    expect_match "mpirun's binding would have crowded" out.txt
    OMP_NUM_THREADS=2 OMP_PROC_BIND=false expect_status 2 "${MPIRUN:-mpirun}" -np 1 "$XHPCG" -n16 --rt=1800
    expect_match 'mpirun -np 1 --map-by ppr:1:node --bind-to none xhpcg$' err.txt
}

test_an_official_run_on_crowded_cores_beside_idle_ones_is_refused() {
    take_two_cores
    export OMP_NUM_THREADS=2
    expect_status 2 taskset -c "${CPUS%,*}" "$XHPCG" -n16 --rt=1800
    expect_match 'while others stand idle' err.txt
    expect_status 0 taskset -c "${CPUS%,*}" "$XHPCG" -n16 --rt=1799 --dry-run
    expect_match '=2 threads on core ' out.txt
    expect_match 'outnumber' out.txt
}

test_a_leftover_thread_count_is_pointed_out() {
    plan 1 1
    expect_match 'OMP_NUM_THREADS leaves .* idle.*env -u OMP_NUM_THREADS' out.txt
}

test_a_much_slower_core_is_left_idle() {
    need lstopo-no-graphics hwloc-annotate
    take_two_cores
    ldd "$XHPCG" | grep -q hwloc || skip "the build has no hwloc"
    lstopo-no-graphics --input "core:2 pu:1(indexes=$CPUS)" machine.xml
    hwloc-annotate machine.xml machine.xml root cpukind "$(printf 0x%x $((1 << ${CPUS%,*})))" 0 0 LinuxCapacity 256
    hwloc-annotate machine.xml machine.xml root cpukind "$(printf 0x%x $((1 << ${CPUS#*,})))" 1 0 LinuxCapacity 1024
    plan 1 unset HWLOC_XMLFILE=machine.xml
    expect_match "=1 thread pinned to core 1 \(faster without the node's 1 slow core\)" out.txt
    expect_no_match Warning out.txt
    plan 1 2 HWLOC_XMLFILE=machine.xml
    expect_match '=2 threads pinned to cores 0-1 .*fast and slow cores together' out.txt
}

test_pinning_can_be_forbidden() {
    plan 2 unset OMP_PROC_BIND=false
    expect_match '=1 thread on cores' out.txt
    expect_no_match 'pinned' out.txt
}

run_tests
