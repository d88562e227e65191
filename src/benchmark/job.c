#include "benchmark/job.h"

#include "machine/memory.h"
#include "report/files.h"
#include "report/json.h"

static bool check_request(const Config *config, Refusal *refusal) {
    if (config->json && !json_is_available())
        return refuse(refusal, "--json needs the Jansson library, and this build has none. "
                               "Install it and build again, or leave --json out.");
    return all_accept(ranks_self() != 0 || files_check_folder(config->output, refusal), refusal);
}

Job *job_create(const Config *config, Refusal *refusal) {
    if (!check_request(config, refusal)) return NULL;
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
