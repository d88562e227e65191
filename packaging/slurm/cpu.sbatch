#!/bin/bash
# An official run on CPU nodes. Give each node a rank per socket or per NUMA node:
#     sbatch --nodes=16 --ntasks-per-node=8 cpu.sbatch [OPTIONS FOR XHPCG]
# srun starts MPI in the site's default way, or in the one that SLURM_MPI_TYPE names.
#SBATCH --job-name=hpcg
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=01:30:00
# Five minutes before the limit, xhpcg finishes its current set and writes the report.
#SBATCH --signal=USR1@300
set -eu

(($#)) || set -- --memory=25% --rt=1800

# The ranks get all of a node's cores, unbound. xhpcg shares them out and pins its threads.
unset OMP_NUM_THREADS
srun --kill-on-bad-exit --cpu-bind=none \
    --cpus-per-task=$((SLURM_CPUS_ON_NODE / SLURM_NTASKS_PER_NODE)) \
    "${XHPCG:-bin/xhpcg}" --device=cpu "$@"
