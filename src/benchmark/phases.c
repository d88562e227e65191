#include "benchmark/phases.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "benchmark/signals.h"
#include "benchmark/survey.h"
#include "benchmark/ticker.h"
#include "benchmark/validation.h"
#include "benchmark/watchdog.h"

#include <string.h>

enum { REFERENCE_CALLS = 10 };

typedef struct {
    const Job *job;
    const Audience *audience;
    Ticker ticker;
    System system;
    Outcome solve; /* The fast kernels' solve to the tolerance. */
    double solve_seconds;
    Outcome last_set;
    Ledger ledger;
    Result result;
} Benchmark;

static void log_history(FILE *log, const char *solve, const History *history) {
    for (int iteration = 0; iteration < history->iterations; iteration++)
        say(log, "%s iteration [%d] Residual [%g]\n", solve, iteration + 1,
            history->residual[iteration]);
}

static void set_up(Benchmark *run) {
    ticker_begin(&run->ticker, "Set-up", 0.0);
    run->result.effort.setup_seconds =
        system_set_up(&run->system, run->job->platform.device, &run->job->config);
    problem_check(run->system.problem);
    ticker_end(&run->ticker, "%.3g s charged", run->result.effort.setup_seconds);
}

static void run_reference(Benchmark *run) {
    const Config *config = &run->job->config;
    Result *result = &run->result;
    ticker_begin(&run->ticker, "Reference timing", 0.0);
    System reference = system_for_reference(&run->system, &run->job->platform, config);
    result->reference_seconds =
        system_time_kernels(&reference, config->seconds > 0 ? REFERENCE_CALLS : 1);
    ticker_end(&run->ticker, "%.3g s for SpMV and MG", result->reference_seconds);

    ticker_begin(&run->ticker, "Reference solve", REFERENCE_ITERATIONS * result->reference_seconds);
    result->tolerance = system_find_tolerance(&reference, &result->reference_solve);
    system_destroy(&reference);
    log_history(run->audience->log, "Reference", &result->reference_solve);
    /* With enough digits for --tolerance. */
    ticker_end(&run->ticker, "residual %.9g", result->tolerance);
}

static void skip_reference(Benchmark *run) {
    run->result.tolerance = run->job->config.tolerance;
    ticker_skip(&run->ticker, "Reference timing", "--tolerance");
    ticker_skip(&run->ticker, "Reference solve", "--tolerance");
}

static void optimise(Benchmark *run) {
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

static void validate(Benchmark *run) {
    ticker_begin(&run->ticker, "Validation", 0.0);
    validate_kernels(&run->system, &run->result.checks, run->audience->log);
    ticker_end(&run->ticker, "%s", checks_all_pass(&run->result.checks) ? "passed" : "FAILED");
}

static void count_iterations(Benchmark *run) {
    Result *result = &run->result;
    ticker_begin(&run->ticker, "Iteration count", 0.0);
    const double start = clock_seconds();
    run->solve = system_count_iterations(&run->system, result->tolerance, &result->fast_solve);
    run->solve_seconds = clock_seconds() - start;
    result->effort.iterations = run->solve.iterations;
    log_history(run->audience->log, "Optimized", &result->fast_solve);
    validate_convergence(run->solve, result->tolerance, &result->checks, run->audience->log);
    ticker_end(&run->ticker, "%d iterations a set%s", run->solve.iterations,
               checks_pass(&result->checks, CHECK_ITERATIONS) ? "" : ", FAILED");
}

static void time_set(Benchmark *run) {
    Result *result = &run->result;
    Set set;
    run->last_set = system_run_set(&run->system, result->effort.iterations, &set.seconds);
    set.start = clock_utc() - set.seconds;
    set.scaled_residual = run->last_set.scaled_residual;
    set.own = ledger_enter_set(&run->ledger, run->job->platform.device);

    const long long number = result->effort.sets++;
    const size_t room = memory_bytes(result->sets);
    if ((size_t)number * sizeof set == room) result->sets = memory_resize(result->sets, 2 * room);
    result->sets[number] = set;
    result->effort.timed_seconds += set.seconds;
    say(run->audience->log,
        "Call [%lld] Scaled Residual [%g]\nSet [%lld] Seconds [%g]\nSet [%lld] Start [%s]\n",
        number, set.scaled_residual, number, set.seconds, number, words_for_utc(set.start).text);
}

static void time_sets(Benchmark *run) {
    const Audience *audience = run->audience;
    Result *result = &run->result;
    const Effort *effort = &result->effort;
    /* A run that has already failed gets one set for its report, not the whole allocation. */
    const double goal = checks_all_pass(&result->checks) ? run->job->config.seconds : 0.0;
    ticker_begin(&run->ticker, "Timed sets", goal);
    result->sets = memory_allocate(1, sizeof(Set));
    run->ledger = ledger_open(run->job->platform.device);
    Watchdog *watchdog = watchdog_create(audience->warnings, run->solve_seconds);
    for (time_set(run); effort->timed_seconds < goal; time_set(run)) {
        result->stopping_signal = signals_ask_to_stop();
        if (result->stopping_signal) break;
        watchdog_reset(watchdog, effort->timed_seconds / (double)effort->sets);
        ticker_after_set(&run->ticker, effort, goal);
        if (audience->between_sets) audience->between_sets(audience->context, result);
    }
    watchdog_destroy(watchdog);
    result->profile =
        profile_of(&run->ledger, &run->system, (double)effort->sets * effort->iterations);
    const int signal = result->stopping_signal;
    ticker_end(&run->ticker, "%lld set%s%s%s", (long long)effort->sets, plural(effort->sets),
               signal ? ", ended early by " : "", signal ? signal_name(signal).text : "");
}

static void check_sets(Benchmark *run) {
    Checks *checks = &run->result.checks;
    ticker_begin(&run->ticker, "Reproducibility", 0.0);
    validate_solution(&run->system, run->last_set, checks, run->audience->log);
    validate_sets(run->result.sets, run->result.effort.sets, run->solve, checks);
    ticker_end(&run->ticker, "variance %g%s", checks->residual_variance,
               checks_pass(checks, CHECK_REPRODUCIBILITY) ? "" : ", FAILED");
}

static void measure_memory(Benchmark *run) {
    Result *result = &run->result;
    result->live_bytes = (double)ranks_total((int64_t)run->job->platform.device->live_bytes);
    result->backend_bytes = (double)ranks_total((int64_t)run->system.backend_bytes);
    result->peak_resident = capacity_peak_resident();
    ranks_reduce(&result->peak_resident, 1, REDUCE_MAX);
}

/* The streaming trial takes the place of the system, so it cannot raise the peak. */
static void release_and_survey(Benchmark *run) {
    const size_t spare_bytes = run->job->platform.device->live_bytes;
    ranks_barrier(); /* A rank that fails from here on ends the job, so rank 0 goes first. */
    system_destroy(&run->system);
    survey_nodes(run->job, &run->ledger, spare_bytes, &run->result);
}

bool phases_run(const Job *job, const Audience *audience, Result *result, Refusal *why) {
    Benchmark run = {.job = job,
                     .audience = audience,
                     .ticker = {.screen = audience->screen},
                     .result.effort.totals = totals_of(&job->config.domain)};
    set_up(&run);
    if (job->config.tolerance > 0.0)
        skip_reference(&run);
    else
        run_reference(&run);
    optimise(&run);
    measure_memory(&run);
    if (!job_check_share(job, run.result.live_bytes, why)) {
        system_destroy(&run.system);
        return false;
    }
    validate(&run);
    count_iterations(&run);
    time_sets(&run);
    check_sets(&run);
    measure_memory(&run);
    if (audience->after_phases) audience->after_phases(audience->context, &run.result);
    release_and_survey(&run);
    *result = run.result;
    return true;
}

void result_destroy(Result *result) {
    memory_release(result->health.node);
    health_destroy(&result->health);
    memory_release(result->sets);
}
