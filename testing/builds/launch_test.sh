#!/usr/bin/env bash
# The real program, started as `make run`, the batch scripts and sites' checks start it.
# shellcheck source=testing/builds/common.sh disable=SC2016
source "$(dirname "$0")/common.sh"

test_what_the_reframe_check_of_cscs_looks_for() {
    expect_status 0 launch 2 1 "$XHPCG" --nx=16 --ny=16 --nz=16 -t2 --device=cpu
    expect_equal "$(grep -c PASSED HPCG-Benchmark*.txt)" 4
    expect_no_match 'invalid because the ratio' out.txt
}

test_a_gpu_newer_than_the_toolkit_gets_ptx() {
    need nvcc
    expect_status 0 make -sC "$ROOT" arch= CUDA=yes print-NVCC_COMPILE
    expect_match 'code=compute_[0-9]+' out.txt
}

test_make_run_takes_every_core() {
    mkdir bin
    ln -s "$XHPCG" bin/xhpcg
    cd bin
    run_smallest_box env -u OMP_NUM_THREADS "$ROOT/make/run.sh" . yes --device=cpu
    local ranks threads cores
    ranks=$(report_value 'Machine Summary::Distributed Processes')
    threads=$(report_value 'Machine Summary::Threads per processes')
    cores=$(lscpu --parse=CORE | grep -v '^#' | sort -u | wc -l)
    # A container may allow fewer cores than the machine has; two hardware threads may share one.
    ((ranks * threads <= $(nproc)))
    ((ranks * threads >= cores || 2 * ranks * threads >= $(nproc)))
}

test_make_run_gives_the_launcher_no_option_but_the_rank_count() {
    stand_in mpirun 'echo "got $*, I_MPI_PIN=$I_MPI_PIN"'
    expect_status 0 "$ROOT/make/run.sh" . yes -n16
    expect_match '^got -np [0-9]+ ./xhpcg -n16, I_MPI_PIN=0$' out.txt
}

test_the_slurm_examples_plan_an_official_run_unless_given_options() {
    stand_in srun 'echo "$*" >srun.txt
        while [ "${1#--}" != "$1" ]; do shift; done
        exec "$@" --device=cpu $REHEARSAL'
    export SLURM_CPUS_ON_NODE=8 SLURM_NTASKS_PER_NODE=2
    for example in "$ROOT"/packaging/slurm/*.sbatch; do
        REHEARSAL=--dry-run expect_status 0 bash "$example"
        expect_match '^Plan::Seconds=1800$' out.txt
        expect_match '^Plan::Official.*=yes' out.txt
        expect_match ' --cpus-per-task=4 ' srun.txt
        expect_no_match --mpi srun.txt
        run_smallest_box bash "$example"
    done
}

run_tests
