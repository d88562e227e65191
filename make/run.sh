#!/usr/bin/env bash
# usage: run.sh FOLDER WITH_MPI [OPTION...]
# A short benchmark on every core of this machine: a rank per NUMA node, among which xhpcg shares
# out the cores as threads.
set -eu
cd "$1"
with_mpi=$2
shift 2
(($#)) || set -- --nx=104 --ny=104 --nz=104 --rt=10

launcher=()
if [[ $with_mpi == yes ]]; then
    numa_nodes=$(lscpu --parse=NODE | grep -v '^#' | sort -u | wc -l)
    cores=$(nproc)
    launcher=("${MPIRUN:-mpirun}" -np $((numa_nodes < cores ? numa_nodes : cores)))
    # Launchers share no option that leaves ranks unbound: these do it for Open MPI 4 and 5, and for
    # Intel MPI. MPICH binds none.
    export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none I_MPI_PIN=0
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi
echo "In $PWD:" "${launcher[@]}" ./xhpcg "$@"
exec "${launcher[@]}" ./xhpcg "$@"
