/* The memory that a rank can draw on, and whether a need fits it. */
#pragma once

#include "benchmark/platform.h"
#include "machine/capacity.h"

typedef struct {
    const Platform *platform;
    Capacity host; /* What the node's ranks have between them. */
    Capacity near; /* The part in this rank's NUMA nodes. */
    CpuSet rivals; /* The ranks of the node that have only that part, this one included. */
    AddressSpace address_space;
    double fixed_bytes; /* Resident before the problem exists: the program, MPI and CUDA. */
} Budget;

/* One rank's bytes at its worst moment. */
typedef struct {
    double resident; /* In the host's memory, fixed costs included. */
    double mapped;   /* Address space, beyond what is mapped at the start. */
    double on_gpu;
} Need;

/* Resident bytes count this much higher when they are held against a limit. That covers the
 * prediction's error and MPI's buffers, at the price of refusing a box that might just fit. */
static const double PEAK_MARGIN = 1.04;

/* Collective over the node, as is the next. */
Budget budget_measure(const Platform *platform);

/* The answer is this rank's. A refusal names its host. */
bool budget_covers(const Budget *budget, Need need, Refusal *refusal);
