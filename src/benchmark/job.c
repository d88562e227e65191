#include "benchmark/job.h"

#include "base/memory.h"
#include "benchmark/official.h"
#include "benchmark/sizing.h"
#include "machine/host_name.h"

#include <math.h>

/* Under another MPI's launcher each task finds itself alone, and would take its whole node. */
static bool check_launcher(const Config *config, Refusal *refusal) {
    const Launcher launcher = launcher_of_process();
    if (config->independent || launcher.tasks <= ranks_count()) return true;
    const char *remedy = !ranks_use_mpi() ? "This build has no MPI: build it with MPI=yes"
                         : launcher.kind == LAUNCHER_SLURM
                             ? "Give srun the --mpi that suits this build's MPI (srun --mpi=list)"
                             : "Use the launcher of the MPI that xhpcg was built with";
    return refuse(refusal,
                  "%s started %ld tasks (%s), but this one's job has only %d, so each would run a "
                  "benchmark of its own. %s, or give --independent if that is what you want.",
                  launcher.name, launcher.tasks, launcher.variable, ranks_count(), remedy);
}

static bool check_placement(const Job *job, const Advice *advice, Refusal *refusal) {
    return !advice->is_ruinous || job->config.seconds < OFFICIAL_SECONDS ||
           platform_uses_gpu(&job->platform) ||
           refuse(refusal,
                  "On %s, threads would take turns on some cores while others stand idle, which "
                  "wastes a run of official length. %s",
                  host_name().text, advice->text);
}

static bool prepare(Job *job, Refusal *refusal) {
    if (!platform_create(&job->platform, &job->config, refusal)) return false;
    const Advice advice = placement_advise(job->platform.placement, job->platform.nodes);
    if (!all_accept(check_placement(job, &advice, refusal), refusal)) return false;
    job->budget = budget_measure(&job->platform);
    warnings_gather(&job->warnings, &job->budget, &advice);
    return sizing_plan(&job->plan, &job->budget, &job->config, refusal);
}

Job *job_create(const Config *config, Refusal *refusal) {
    if (!all_accept(check_launcher(config, refusal), refusal)) return NULL;
    Job *job = memory_allocate(1, sizeof *job);
    job->config = *config;
    if (prepare(job, refusal)) return job;
    job_destroy(job);
    return NULL;
}

void job_destroy(Job *job) {
    platform_destroy(&job->platform);
    memory_release(job);
}

const char *job_warning(const Job *job, int number) {
    return number < job->warnings.count ? job->warnings.text[number] : NULL;
}

bool job_check_share(const Job *job, double live_bytes, Refusal *why) {
    const Plan *plan = &job->plan;
    if (!official_standing(job, job->config.seconds, plan->live).is_official ||
        official_standing(job, job->config.seconds, live_bytes).is_official)
        return true;
    return refuse(
        why,
        "The data fills %.2f%% of the memory, not the %.2f%% that was planned, so the run "
        "could not be official. Start it again with --memory=%.0f%%.",
        100.0 * live_bytes / plan->memory, 100.0 * plan->live / plan->memory,
        ceil(OFFICIAL_PERCENT * plan->live / live_bytes));
}
