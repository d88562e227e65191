/* HPCG's eight phases, in order, and then the survey of the nodes. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"

/* Who follows a run. Any member may be NULL, and all are on every rank but one. */
typedef struct {
    FILE *screen, *log, *warnings;
    /* Another set will follow. The result has no profile yet. */
    void (*between_sets)(void *context, const Result *result);
    /* The result lacks only the survey. The solver still stands: taking it down cancels receives,
     * which not every MPI library survives. */
    void (*after_phases)(void *context, const Result *result);
    void *context;
} Audience;

/* Collective. Returns false, with the reason and no result, if the run is not worth finishing. */
bool phases_run(const Job *job, const Audience *audience, Result *result, Refusal *why);
void result_destroy(Result *result);
