/* Judging where a node's threads ended up. Pure logic. */
#pragma once

#include "placement/cores.h"

/* What decides the remedy. */
typedef struct {
    CpuSet allowed; /* The cores that the job's cgroups allow on this node. */
    int job_ranks;
    bool has_mpi, has_openmp;
    bool openmp_binds, threads_are_set; /* By the user's environment. */
} Launch;

/* Words the advice, or leaves `text` empty if there is none. `seat` holds, for each rank of the
 * node, the threads that it has and the cores that they can reach. */
void advise_on_placement(const Claim *seat, int ranks, const Launch *launch, char *text,
                         size_t size);
