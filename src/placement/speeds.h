/* Choosing among fast and slow cores. Pure logic: all ranks work from the same claims.
 *
 * Every thread of a rank gets the same rows, as does every rank. So a node's rate is that of its
 * slowest rank, and a rank's is its thread count times the speed of its slowest core. */
#pragma once

#include "machine/topology.h"
#include "placement/cores.h"

/* Takes out of the claims those cores that the node is faster without, and returns them. */
CpuSet drop_slow_cores(const Topology *topology, Claim *claim, int ranks);

/* Whether some of these cores are notably faster than others. */
bool speeds_are_mixed(const Topology *topology, const CpuSet *cores);
