/* A configuration that has been checked against the machine and is ready to run. */
#pragma once

#include "benchmark/plan.h"

typedef struct {
    Config config; /* With its box, also under --memory. */
    Platform platform;
    Budget budget;
    Plan plan;
} Job;

/* Collective. Returns NULL on every rank if any refuses. Writes no file. */
Job *job_create(const Config *config, Refusal *refusal);
void job_destroy(Job *job);

/* Whether its result would be outside HPCG's rules. */
static inline bool job_is_matrix_free(const Job *job) {
    return KERNEL_SET[job->config.method.kernels].storage == STORAGE_NONE;
}
