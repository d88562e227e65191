/* Which cores and which GPU each rank of a node takes. */
#pragma once

#include "machine/gpu_identity.h"
#include "machine/ranks.h"

typedef struct Placement Placement;

/* Collective. Shares out the node's cores, sets the thread count and pins the threads, within the
 * launcher's binding, the cgroup and the user's OpenMP settings. */
Placement *placement_create(const Node *node);
void placement_destroy(Placement *placement);

typedef struct {
    int index;   /* Among the GPUs that this rank sees; -1 if it sees none. */
    int sharers; /* Ranks that took the same GPU, this one included. */
} GpuShare;

/* Collective. Spreads the node's ranks evenly over the GPUs that each sees, nearest first. */
GpuShare placement_choose_gpu(Placement *placement, const GpuIdentity *visible, int count);

/* Makes placement_describe() name the chosen GPUs, for a run that does use them. */
void placement_use_gpus(Placement *placement);

/* Where rank `node_rank` of this node runs, such as "4 threads pinned to cores 8-11". */
void placement_describe(const Placement *placement, int node_rank, char *text, size_t size);

/* NULL, or sentences that say that the binding leaves most of this node idle, or that threads
 * outnumber cores, with the launch line that fixes it. */
const char *placement_advice(const Placement *placement);
