/* Which cores and which GPU each rank of a node takes. */
#pragma once

#include "machine/gpu_identity.h"
#include "placement/advice.h"

typedef struct Placement Placement;

/* Collective. Shares out the node's cores, sets the thread count and pins the threads. It keeps
 * to the cgroup, and to the launcher's and OpenMP's bindings unless they crowd the threads. */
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

const Seating *placement_seating(const Placement *placement);

/* The bytes of L2 and L3 that each of this rank's threads has to itself; 0 if unknown. */
size_t placement_cache(const Placement *placement);

/* What is amiss on this node, and the launch line that mends it. */
Advice placement_advise(const Placement *placement, int job_nodes);
