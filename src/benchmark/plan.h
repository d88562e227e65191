/* Predicting a run's memory, before anything is allocated.
 *
 * When the configuration plans for another number of ranks than are running, each running rank
 * stands for the planned job's busiest one, and every node is taken to be like those at hand. */
#pragma once

#include "benchmark/platform.h"
#include "machine/capacity.h"

/* What this rank can draw on. */
typedef struct {
    const Platform *platform;
    Capacity host;
    double fixed_bytes; /* Resident before the problem exists: the program, MPI and CUDA. */
} Budget;

/* In bytes. "Memory" is the GPUs' for a GPU run. */
typedef struct {
    double live;      /* The timed sets' data, over all ranks. */
    double memory;    /* What the job may use, over all ranks. */
    double installed; /* The same without cgroup limits. */
    double host_peak; /* The most on any rank, fixed costs included. */
    double gpu_peak;  /* Likewise; 0 for a CPU run. */
} Plan;

Budget budget_measure(const Platform *platform);

/* How many ranks like the plan's busiest this node's free memory would hold. */
int64_t budget_ranks_that_fit(const Budget *budget, const Plan *plan);

/* Collective, as are those below. Predicts the run, and refuses one that does not fit. */
bool plan_fits(Plan *plan, const Budget *budget, const Config *config, Refusal *refusal);

/* The same, after picking the box for config->memory_percent if that is set. A refusal also names
 * the largest box that fits. */
bool plan_create(Plan *plan, const Budget *budget, Config *config, Refusal *refusal);
