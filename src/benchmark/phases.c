#include "benchmark/phases.h"

#include "base/text.h"
#include "benchmark/profile.h"
#include "benchmark/signals.h"
#include "benchmark/ticker.h"
#include "benchmark/validation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REFERENCE_CALLS = 10 };

/* The largest block for a rank's bandwidth trial: beyond any cache, yet quick to touch. */
static const double BANDWIDTH_BYTES = 1e9;

typedef struct {
    const Job *job;
    Ticker ticker;
    FILE *log;
    System system;
    double tolerance; /* The reference solve's scaled residual. */
    Outcome solve;    /* The fast kernels' solve to that tolerance. */
    Outcome last_set;
    Result result;
} Run;

static void set_up(Run *run) {
    ticker_begin(&run->ticker, "Set-up", 0.0);
    run->result.effort.setup_seconds =
        system_set_up(&run->system, run->job->platform.device, &run->job->config);
    problem_check(run->system.problem);
    ticker_end(&run->ticker, "%.3g s charged", run->result.effort.setup_seconds);
}

static void run_reference(Run *run) {
    const Config *config = &run->job->config;
    ticker_begin(&run->ticker, "Reference timing", 0.0);
    System reference = system_for_reference(&run->system, &run->job->platform, config);
    const double seconds =
        system_time_kernels(&reference, config->seconds > 0 ? REFERENCE_CALLS : 1);
    run->result.reference_seconds = seconds;
    ticker_end(&run->ticker, "%.3g s for SpMV and MG", seconds);

    ticker_begin(&run->ticker, "Reference solve", REFERENCE_ITERATIONS * seconds);
    run->tolerance = system_find_tolerance(&reference);
    system_destroy(&reference);
    ticker_end(&run->ticker, "residual %g", run->tolerance);
}

static void optimise(Run *run) {
    Result *result = &run->result;
    ticker_begin(&run->ticker, "Optimisation", 0.0);
    result->effort.optimise_seconds = system_optimise(&run->system, &run->job->config.method);
    ticker_end(&run->ticker, "%.3g s charged", result->effort.optimise_seconds);

    const Backend *backend = run->system.backend;
    result->techniques = backend->techniques;
    memcpy(result->variant, backend->variant, sizeof result->variant);
    for (int level = 0; level < LEVELS; level++) {
        result->layout[level] = backend->layout[level];
        result->layout[level].position = NULL;
    }
}

static void validate(Run *run) {
    ticker_begin(&run->ticker, "Validation", 0.0);
    validate_kernels(&run->system, &run->result.checks, run->log);
    ticker_end(&run->ticker, "%s", checks_all_pass(&run->result.checks) ? "passed" : "FAILED");
}

static void count_iterations(Run *run) {
    Checks *checks = &run->result.checks;
    ticker_begin(&run->ticker, "Iteration count", 0.0);
    run->solve = system_count_iterations(&run->system, run->tolerance);
    run->result.effort.iterations = run->solve.iterations;
    validate_convergence(run->solve, run->tolerance, checks, run->log);
    ticker_end(&run->ticker, "%d iterations a set%s", run->solve.iterations,
               checks_pass(checks, CHECK_ITERATIONS) ? "" : ", FAILED");
}

static void record_set(Run *run, Set set) {
    Result *result = &run->result;
    const int64_t index = result->effort.sets++;
    /* The list is full whenever its length is a power of two. */
    if ((index & (index - 1)) == 0) {
        result->sets = realloc(result->sets, (size_t)(2 * index + 1) * sizeof set);
        if (!result->sets) fatal("There is no memory to record set %lld.", (long long)index);
    }
    result->sets[index] = set;
    result->effort.timed_seconds += set.seconds;
    say(run->log, "Call [%lld] Scaled Residual [%g]\nSet [%lld] Seconds [%g]\n", (long long)index,
        set.scaled_residual, (long long)index, set.seconds);
}

static void time_sets(Run *run) {
    Result *result = &run->result;
    Effort *effort = &result->effort;
    /* A run that has already failed gets one set for its report, not the whole allocation. */
    const double goal = checks_all_pass(&result->checks) ? run->job->config.seconds : 0.0;
    ticker_begin(&run->ticker, "Timed sets", goal);
    profile_start(run->job->platform.device);
    for (;;) {
        double seconds;
        run->last_set = system_run_set(&run->system, effort->iterations, &seconds);
        record_set(run, (Set){seconds, run->last_set.scaled_residual});
        if (effort->timed_seconds >= goal) break;
        result->interrupted = signals_ask_to_stop();
        if (result->interrupted) break;
        ticker_after_set(&run->ticker, effort, goal);
    }
    result->profile = profile_finish(&run->system, (double)effort->sets * effort->iterations);
    ticker_end(&run->ticker, "%lld set%s%s", (long long)effort->sets, plural(effort->sets),
               result->interrupted ? ", ended early by SIGUSR1" : "");
}

static void check_sets(Run *run) {
    Checks *checks = &run->result.checks;
    ticker_begin(&run->ticker, "Reproducibility", 0.0);
    validate_solution(&run->system, run->last_set, checks, run->log);
    validate_sets(run->result.sets, run->result.effort.sets, run->solve, checks);
    ticker_end(&run->ticker, "variance %g%s", checks->residual_variance,
               checks_pass(checks, CHECK_REPRODUCIBILITY) ? "" : ", FAILED");
}

/* The bandwidth trial takes the place of the system, so it cannot raise the peak. */
static void release_and_measure(Run *run) {
    Device *device = run->job->platform.device;
    const Holdings holdings = system_destroy(&run->system);
    ranks_barrier();
    const size_t block = (size_t)fmin(holdings.all, BANDWIDTH_BYTES);
    double sums[] = {holdings.all, holdings.backend, device->ops->measure_bandwidth(device, block)};
    ranks_reduce(sums, 3, REDUCE_SUM);

    Result *result = &run->result;
    result->live_bytes = sums[0];
    result->backend_bytes = sums[1];
    result->bandwidth = sums[2];
    result->peak_resident = capacity_peak_resident();
    ranks_reduce(&result->peak_resident, 1, REDUCE_MAX);
}

Result phases_run(const Job *job, FILE *screen, FILE *log) {
    Run run = {.job = job,
               .ticker = {.screen = screen},
               .log = log,
               .result.effort.totals = totals_of(&job->config.domain)};
    set_up(&run);
    run_reference(&run);
    optimise(&run);
    validate(&run);
    count_iterations(&run);
    time_sets(&run);
    check_sets(&run);
    release_and_measure(&run);
    return run.result;
}

void result_destroy(Result *result) {
    free(result->sets);
}
