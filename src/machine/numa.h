/* The NUMA nodes that a process takes its memory from. `root` is "" on a real machine; tests name
 * a folder that stands for /. */
#pragma once

#include "machine/capacity.h"
#include "machine/cpu_set.h"

/* Those of cpuset.mems that the memory policy names. Without such a policy, those that have cores:
 * the others are HBM, expanders or a GPU's memory. None if Linux is built without NUMA. */
CpuSet numa_nodes_in_use(const char *root);

/* What is left of `capacity` for processes that keep to these nodes. */
Capacity numa_restrict(Capacity capacity, const CpuSet *nodes, const char *root);
