#!/bin/bash
# An official run on GPU nodes. Give each node a rank per GPU:
#     sbatch --nodes=16 --ntasks-per-node=8 --gpus-per-node=8 gpu.sbatch [OPTIONS FOR XHPCG]
# srun starts MPI in the site's default way, or in the one that SLURM_MPI_TYPE names.
#SBATCH --job-name=hpcg
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=01:00:00
# Five minutes before the limit, xhpcg finishes its current set and writes the report.
#SBATCH --signal=USR1@300
set -eu

(($#)) || set -- --memory=25% --rt=1800

# Each rank sees all of the node's GPUs and takes the nearest. The cores run the reference solve.
unset OMP_NUM_THREADS
srun --kill-on-bad-exit --cpu-bind=none --gpu-bind=none \
    --cpus-per-task=$((SLURM_CPUS_ON_NODE / SLURM_NTASKS_PER_NODE)) \
    "${XHPCG:-bin/xhpcg}" --device=gpu "$@"
