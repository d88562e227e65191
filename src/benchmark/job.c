#include "benchmark/job.h"

#include "base/memory.h"

Job *job_create(const Config *config, Refusal *refusal) {
    Job *job = memory_allocate(1, sizeof *job);
    job->config = *config;
    if (platform_create(&job->platform, config, refusal)) {
        job->budget = budget_measure(&job->platform);
        if (plan_create(&job->plan, &job->budget, &job->config, refusal)) return job;
    }
    job_destroy(job);
    return NULL;
}

void job_destroy(Job *job) {
    platform_destroy(&job->platform);
    memory_release(job);
}
