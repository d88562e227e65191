/* How much of the L2 and L3 a thread has to itself. Sizes are in bytes, and 0 if unknown. */
#pragma once

#include "machine/topology.h"

/* The least that a thread on any of `cores` has, when each cache is divided among the threads under
 * it. `load` has the threads on each of the topology's cores: a fraction, where they float. */
size_t cache_per_thread(const Topology *topology, const double *load, const CpuSet *cores);

/* For a caller that places no threads, and so takes every core of this node to run one. It reads
 * the topology, which takes milliseconds. */
size_t cache_on_busy_node(void);
