/* A configuration that has been checked against the machine and is ready to run. */
#pragma once

#include "benchmark/plan.h"
#include "benchmark/warnings.h"

typedef struct {
    Config config; /* With its box, also under --memory. */
    Platform platform;
    Budget budget;
    Plan plan;
    Warnings warnings;
} Job;

/* Collective. Returns NULL on every rank if any refuses. Writes no file. */
Job *job_create(const Config *config, Refusal *refusal);
void job_destroy(Job *job);

/* One line about the nodes or their placement, from number 0 on; then NULL. */
const char *job_warning(const Job *job, int number);

/* False if a run of official length was planned to fill a quarter of the memory, and `live_bytes`
 * over all ranks do not. */
bool job_check_share(const Job *job, double live_bytes, Refusal *why);

/* Whether its result would be outside HPCG's rules. */
static inline bool job_is_matrix_free(const Job *job) {
    return KERNEL_SET[job->config.method.kernels].storage == STORAGE_NONE;
}
