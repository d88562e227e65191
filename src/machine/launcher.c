#include "machine/launcher.h"

#include <stdlib.h>

/* The mark is set only in a task that the launcher started. SLURM_NTASKS would not do: a batch
 * script and salloc's shell have it too. */
static const struct {
    const char *name, *mark, *tasks;
} TRACES[LAUNCHER_NONE] = {
    [LAUNCHER_OPEN_MPI] = {"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"},
    [LAUNCHER_MVAPICH] = {"MVAPICH's launcher", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE"},
    [LAUNCHER_HYDRA] = {"MPICH's or Intel MPI's mpiexec", "MPI_LOCALNRANKS", "PMI_SIZE"},
    [LAUNCHER_PALS] = {"PALS", "PALS_LOCAL_SIZE", "PALS_LOCAL_SIZE"},
    [LAUNCHER_FLUX] = {"Flux", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    [LAUNCHER_SLURM] = {"srun", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS"},
    [LAUNCHER_OTHER] = {"The launcher", "PMI_SIZE", "PMI_SIZE"},
};

Launcher launcher_of_process(void) {
    LauncherKind kind = 0;
    while (kind < LAUNCHER_NONE && !getenv(TRACES[kind].mark)) kind++;
    /* Under `srun --pty bash`, what the user types runs once, however many tasks the step has. */
    if (kind == LAUNCHER_NONE || (kind == LAUNCHER_SLURM && getenv("SLURM_PTY_PORT")))
        return (Launcher){.kind = LAUNCHER_NONE};
    const char *tasks = getenv(TRACES[kind].tasks);
    /* Up to version 4, Open MPI tells whether it bound the rank. Version 5 only names itself. */
    const bool binds = getenv("OMPI_MCA_orte_bound_at_launch") || getenv("PRTE_LAUNCHED");
    return (Launcher){kind, TRACES[kind].name, TRACES[kind].tasks,
                      tasks ? strtol(tasks, NULL, 10) : 0, kind == LAUNCHER_OPEN_MPI && binds};
}
