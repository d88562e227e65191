/* What started this process, as its environment tells. */
#pragma once

#include <stdbool.h>

/* One that starts inside another's job comes first, as mpirun does inside a Slurm step. */
typedef enum {
    LAUNCHER_OPEN_MPI,
    LAUNCHER_MVAPICH,
    LAUNCHER_HYDRA, /* MPICH's and Intel MPI's. */
    LAUNCHER_PALS,
    LAUNCHER_FLUX,
    LAUNCHER_SLURM,
    LAUNCHER_OTHER, /* Any that speaks PMI. */
    LAUNCHER_NONE,
} LauncherKind;

typedef struct {
    LauncherKind kind;
    const char *name;
    const char *variable; /* The one that gives `tasks`. */
    long tasks;           /* It started at least these many; 0 if it does not tell. */
    bool may_have_bound;  /* It binds ranks unless told not to, and not its own process. */
} Launcher;

Launcher launcher_of_process(void);
