#!/usr/bin/env bash
# A launcher's tasks must form one job, and every node of it is judged.
# shellcheck source=testing/runs/hosts.sh
source "$(dirname "$0")/hosts.sh"

# expect_start STATUS VARIABLE=VALUE...
expect_start() {
    expect_status "$1" env "${@:2}" "$XHPCG" -n16 --dry-run
}

test_tasks_that_each_find_themselves_alone_are_refused() {
    expect_start 2 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4
    expect_match 'srun started 4 tasks.*--mpi.*--independent' err.txt
    expect_start 2 FLUX_TASK_RANK=0 FLUX_JOB_SIZE=3
    expect_start 2 PALS_LOCAL_SIZE=2
    expect_start 2 MV2_COMM_WORLD_SIZE=2
    SLURM_STEP_NUM_TASKS=4 expect_status 0 "$XHPCG" -n16 --dry-run --independent
}

test_another_mpis_launcher_is_refused() {
    need mpirun.openmpi mpiexec.hydra
    local other=(mpirun.openmpi --oversubscribe)
    if ldd "$XHPCG" | grep -q libopen-pal; then other=(mpiexec.hydra); fi
    expect_status 2 "${other[@]}" -n 2 "$XHPCG" -n16
    expect_match 'started 2 tasks' err.txt
    [[ $(echo *) == 'err.txt out.txt' ]] || fail "a refusal left files: $(echo *)"
    expect_status 0 "${other[@]}" -n 2 "$XHPCG" -n16 --dry-run --independent
    expect_count 2 'Distributed Processes=1$' out.txt
}

test_one_process_inside_an_allocation_is_no_mistake() {
    expect_start 0 SLURM_NTASKS=64 SLURM_NPROCS=64 SLURM_PROCID=0 # A batch script.
    expect_start 0 SLURM_NTASKS=64 SLURM_STEP_NUM_TASKS=1         # The shell of salloc.
    expect_start 0 SLURM_STEP_NUM_TASKS=64 SLURM_PTY_PORT=40000   # That of srun --pty.
}

# The step's tasks are then mpirun's daemons.
test_mpirun_inside_a_step_is_no_mistake() {
    expect_status 0 launch 2 1 env SLURM_STEP_NUM_TASKS=8 "$XHPCG" -n16 --dry-run
}

# plan_on_hosts STATUS OPTION...: each rank first runs the script that is named after its host, if any.
plan_on_hosts() {
    # shellcheck disable=SC2016
    expect_status "$1" on_three_hosts sh -c '[ ! -e "$(hostname)" ] || . "./$(hostname)"; exec "$@"' - \
        "$XHPCG" --dry-run "${@:2}"
}

test_warnings_name_the_nodes_that_they_concern() {
    need_hosts
    echo "export OMP_NUM_THREADS=$(nproc --all)" >node3
    plan_on_hosts 0 -n16
    expect_match '=On node3: [0-9]+ threads outnumber' out.txt
    expect_match '=Nodes differ in threads: 2 on node1 and node2; [0-9]+ on node3\.$' out.txt
    expect_count 1 'Nodes differ' out.txt
}

test_a_memory_refusal_names_its_host() {
    need_hosts
    echo 'ulimit -v 2000000' >node2
    plan_on_hosts 2 -n160
    expect_match 'ulimit -v.* on node2\.' err.txt
}

run_tests
