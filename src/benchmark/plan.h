/* Predicting a run's memory, before anything is allocated.
 *
 * When the configuration plans for another number of ranks than are running, each running rank
 * stands for the planned job's busiest one, and every node is taken to be like those at hand. */
#pragma once

#include "benchmark/budget.h"

/* In bytes. "Memory" is the GPUs' for a GPU run. */
typedef struct {
    double live;      /* The timed sets' data, over all ranks. */
    double memory;    /* What the job may use, over all ranks. */
    double installed; /* The same without the limits of cgroups and NUMA policies. */
    double host_peak; /* The most on any rank, fixed costs included. */
    double gpu_peak;  /* Likewise; 0 for a CPU run. */
} Plan;

/* How many ranks like the plan's busiest this node's free memory would hold. */
int64_t budget_ranks_that_fit(const Budget *budget, const Plan *plan);

/* Collective, as is the next. The domain is legal. */
Plan plan_predict(const Budget *budget, const Config *config);

/* Predicts the run, and refuses one that is illegal or does not fit. */
bool plan_fits(Plan *plan, const Budget *budget, const Config *config, Refusal *refusal);
