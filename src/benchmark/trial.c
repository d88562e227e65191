#include "benchmark/trial.h"

#include "benchmark/validation.h"

#include <math.h>
#include <string.h>

/* A sample times short sets, and keeps the fastest. Longer or more would be steadier but slower. */
enum { SAMPLE_ITERATIONS = 10, SAMPLE_SETS = 2 };
static const double SAMPLE_SECONDS = 0.02;

/* The seconds of one full set, scaled by flops from short ones. */
static double estimate_set(const System *system, Effort effort) {
    double fastest = INFINITY, spent = 0.0;
    for (int set = 0; set < SAMPLE_SETS || spent < SAMPLE_SECONDS; set++) {
        double seconds;
        system_run_set(system, SAMPLE_ITERATIONS, &seconds);
        fastest = fmin(fastest, seconds);
        spent += seconds;
    }
    const double full_flops = rating_of(&effort).total_flops;
    effort.iterations = SAMPLE_ITERATIONS;
    return fastest * full_flops / rating_of(&effort).total_flops;
}

/* In a system of its own, so that the first sample's set-up finds the machine as the others do. */
static double find_tolerance(const Platform *platform, const Config *config) {
    System system;
    History history;
    system_set_up(&system, platform->device, config);
    System reference = system_for_reference(&system, platform, config);
    const double tolerance = system_find_tolerance(&reference, &history);
    system_destroy(&reference);
    system_destroy(&system);
    return tolerance;
}

/* FNV-1a. */
static uint32_t digest_bytes(uint32_t digest, const void *bytes, size_t count) {
    for (size_t at = 0; at < count; at++)
        digest = (digest ^ ((const unsigned char *)bytes)[at]) * 16777619U;
    return digest;
}

/* Settings that differ, such as `auto` and what it picks, may still give the same schedules. */
static bool is_repeat(const Trial *trial, const Backend *backend, TrialRecord *record) {
    uint32_t own = digest_bytes(2166136261U, &trial->config.domain, sizeof(Domain));
    for (const Layout *layout = backend->layout; layout < backend->layout + LEVELS; layout++) {
        own = digest_bytes(own, &layout->smoother, sizeof layout->smoother);
        own = digest_bytes(own, layout->detail, strlen(layout->detail));
        own = digest_bytes(own, &layout->length, sizeof layout->length);
        own = digest_bytes(own, &layout->cycle_bytes, sizeof layout->cycle_bytes);
    }
    const int64_t digest = ranks_total(own);
    for (int earlier = 0; earlier < record->count; earlier++)
        if (record->digest[earlier] == digest) return true;
    if (record->count < MOST_TRIALS) record->digest[record->count++] = digest;
    return false;
}

static TrialState examine(Trial *trial, const System *system, TrialRecord *record) {
    if (is_repeat(trial, system->backend, record)) return TRIAL_REPEAT;
    int levels_in_blocks = 0;
    for (int level = 0; level < LEVELS; level++)
        levels_in_blocks += system->backend->layout[level].smoother == SMOOTHER_BLOCK;
    trial->uses_blocks = ranks_total(levels_in_blocks) > 0;

    Checks checks = {0};
    History history;
    validate_kernels(system, &checks, NULL);
    const Outcome solve = system_count_iterations(system, trial->tolerance, &history);
    validate_convergence(solve, trial->tolerance, &checks, NULL);
    trial->iterations = solve.iterations;
    return checks_all_pass(&checks) ? TRIAL_SOUND : TRIAL_FAILED;
}

void trial_sample(Trial *trial, const Job *job, TrialRecord *record) {
    const Config *config = &trial->config;
    Plan plan;
    Refusal ignored;
    if (trial->state == TRIAL_NEW && !plan_fits(&plan, &job->budget, config, &ignored))
        trial->state = TRIAL_TOO_LARGE;
    if (trial->state != TRIAL_NEW && trial->state != TRIAL_SOUND) return;
    if (trial->tolerance == 0.0) trial->tolerance = find_tolerance(&job->platform, config);

    System system;
    Effort effort = {.totals = totals_of(&config->domain), .sets = 1};
    effort.setup_seconds = system_set_up(&system, job->platform.device, config);
    effort.optimise_seconds = system_optimise(&system, &config->method);
    if (trial->state == TRIAL_NEW) trial->state = examine(trial, &system, record);
    if (trial->state == TRIAL_SOUND) {
        effort.iterations = trial->iterations;
        effort.timed_seconds = estimate_set(&system, effort);
        trial->samples.gflops[trial->samples.count++] = rating_of(&effort).gflops;
    }
    system_destroy(&system);
}
