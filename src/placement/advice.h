/* Judging where a node's threads ended up. Pure logic. */
#pragma once

#include "machine/launcher.h"
#include "placement/seating.h"

/* What decides the remedy. */
typedef struct {
    LauncherKind launcher;
    int job_ranks, job_nodes;
    int hardware_threads; /* Of the cores that the job's cgroups allow on this node. */
    bool has_mpi, has_openmp;
    bool openmp_binds, threads_are_set; /* By the user's environment. */
} Launch;

typedef struct {
    char text[400];  /* Whole sentences, or empty. A launch line comes last, after a colon. */
    bool is_ruinous; /* Threads take turns on some cores while others stand idle. */
} Advice;

Advice advise_on_placement(const Seating *seating, const Launch *launch);
