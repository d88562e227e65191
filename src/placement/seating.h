/* Setting a rank's thread count, and binding its threads to its share of the node's cores. */
#pragma once

#include "machine/ranks.h"
#include "machine/topology.h"
#include "placement/cores.h"

/* Where the threads of a node's ranks are, as the system reports it once they are placed. */
typedef struct {
    int ranks;
    Claim *seat;     /* For each rank: its threads, and the cores that they can reach. */
    CpuSet pinned;   /* The ranks in which each thread has one core, and has it to itself. */
    CpuSet allowed;  /* The cores that the ranks' cgroups allow. */
    CpuSet slow;     /* Those left idle, because the node is faster without them. */
    bool is_stacked; /* Somewhere, threads outnumber even the hardware threads that they reach. */
    bool was_moved;  /* The given binding crowded the threads, and was set aside. */
} Seating;

/* Collective over the node. */
Seating seating_create(const Node *node, const Topology *topology);
void seating_destroy(Seating *seating);

/* Whether OMP_NUM_THREADS sets the thread count. */
bool seating_has_given_threads(void);

/* The threads that crowd `seating` are better off within the `wider` claims. */
bool seating_gains_from(const Seating *seating, const Claim *wider);

/* The bytes of cache that each thread of that rank has. Cores outside the job's cgroups are taken
 * to run another job's threads. */
size_t seating_cache(const Seating *seating, const Topology *topology, int rank);
