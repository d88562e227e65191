#include "commands/tune.h"

#include "base/text.h"
#include "benchmark/signals.h"
#include "benchmark/validation.h"
#include "report/files.h"
#include "report/screen.h"

#include <math.h>
#include <string.h>

/* A trial times short sets, and keeps the fastest. Longer or more would be steadier but slower. */
enum { TRIAL_ITERATIONS = 10, TRIAL_SETS = 3 };
static const double TRIAL_SECONDS = 0.1;

/* A trial must win by this factor, or noise would choose an odd setting over a plain one. */
static const double WINNING_MARGIN = 1.01;

/* Another shape may have this many times the rows. It never has fewer, so an official size stays
 * official. */
static const double MOST_GROWTH = 1.15;

typedef struct {
    Config config;
    double tolerance; /* The box's reference residual; 0 until that solve has run. */
    double gflops;
    bool uses_blocks;
} Trial;

typedef struct {
    const Job *job;
    FILE *screen;
    Trial first, best;
} Search;

static bool beats(const Trial *trial, const Trial *best) {
    return trial->gflops > WINNING_MARGIN * best->gflops;
}

/* The seconds of one full set, scaled by flops from short ones. */
static double estimate_set(const System *system, Effort effort) {
    double fastest = 0.0, spent = 0.0;
    for (int set = 0; set < TRIAL_SETS || spent < TRIAL_SECONDS; set++) {
        double seconds;
        system_run_set(system, TRIAL_ITERATIONS, &seconds);
        fastest = set == 0 ? seconds : fmin(fastest, seconds);
        spent += seconds;
    }
    const double full_flops = rating_of(&effort).total_flops;
    effort.iterations = TRIAL_ITERATIONS;
    return fastest * full_flops / rating_of(&effort).total_flops;
}

/* In a system of its own, so that the first trial's set-up finds the machine as the others do. */
static double find_tolerance(const Platform *platform, const Config *config) {
    System system;
    system_set_up(&system, platform->device, config);
    System reference = system_for_reference(&system, platform, config);
    const double tolerance = system_find_tolerance(&reference);
    system_destroy(&reference);
    system_destroy(&system);
    return tolerance;
}

static void try_out(Search *search, Trial trial) {
    if (search->best.gflops > 0.0 && signals_ask_to_stop()) return;
    const Platform *platform = &search->job->platform;
    const Config *config = &trial.config;
    if (trial.tolerance == 0.0) trial.tolerance = find_tolerance(platform, config);

    System system;
    Checks checks = {0};
    Effort effort = {.totals = totals_of(&config->domain), .sets = 1};
    effort.setup_seconds = system_set_up(&system, platform->device, config);
    effort.optimise_seconds = system_optimise(&system, &config->method);
    const Outcome solve = system_count_iterations(&system, trial.tolerance);
    validate_convergence(solve, trial.tolerance, &checks, NULL);
    effort.iterations = solve.iterations;
    effort.timed_seconds = estimate_set(&system, effort);
    trial.gflops = rating_of(&effort).gflops;

    int levels_in_blocks = 0;
    for (int level = 0; level < LEVELS; level++)
        levels_in_blocks += system.backend->layout[level].smoother == SMOOTHER_BLOCK;
    trial.uses_blocks = ranks_total(levels_in_blocks) > 0;
    if (beats(&trial, &search->best)) validate_kernels(&system, &checks, NULL);
    system_destroy(&system);

    const bool valid = checks_all_pass(&checks), wins = valid && beats(&trial, &search->best);
    screen_show_trial(search->screen, config, &effort,
                      wins    ? "best so far"
                      : valid ? ""
                              : "FAILED");
    if (wins) search->best = trial;
}

static void try_smoothers(Search *search) {
    static const Smoother mixes[][LEVELS] = {
        {SMOOTHER_LEVEL, SMOOTHER_LEVEL, SMOOTHER_LEVEL, SMOOTHER_LEVEL},
        {SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK},
        {SMOOTHER_LEVEL, SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR},
        {SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK},
        {SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_COLOR, SMOOTHER_COLOR},
        {SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR},
    };
    const Trial start = search->best;
    for (size_t mix = 0; mix < sizeof mixes / sizeof *mixes; mix++) {
        Trial trial = start;
        Smoother *smoother = trial.config.method.smoother;
        if (memcmp(smoother, mixes[mix], sizeof mixes[mix]) == 0) continue;
        memcpy(smoother, mixes[mix], sizeof mixes[mix]);
        try_out(search, trial);
    }
}

static void try_block_sizes(Search *search) {
    static const int sizes[] = {16, 64, 256, 1024};
    const Trial start = search->best;
    for (size_t size = 0; start.uses_blocks && size < sizeof sizes / sizeof *sizes; size++) {
        Trial trial = start;
        trial.config.method.block_size = sizes[size];
        if (sizes[size] != start.config.method.block_size) try_out(search, trial);
    }
}

static double rows_of(const Domain *domain) {
    return (double)domain->nx * domain->ny * domain->nz;
}

/* A box of at least the same rows, whose sides are near these proportions. */
static Domain reshape(Domain domain, const double proportion[3]) {
    const double rows = rows_of(&domain);
    const double unit = cbrt(rows / (proportion[0] * proportion[1] * proportion[2]));
    domain.nx = 8 * (int)lround(unit * proportion[0] / 8);
    domain.ny = 8 * (int)lround(unit * proportion[1] / 8);
    domain.nz = 8 * (int)ceil(rows / domain.nx / domain.ny / 8);
    return domain;
}

static void try_shapes(Search *search) {
    static const double shapes[][3] = {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {1, 1, 2}, {2, 2, 1}};
    enum { SHAPES = sizeof shapes / sizeof *shapes };
    const Trial start = search->best;
    if (start.config.domain.pz > 0) return;
    Domain seen[SHAPES + 1] = {start.config.domain};
    for (int shape = 0; shape < SHAPES; shape++) {
        Trial trial = {.config = start.config};
        const Domain domain = reshape(start.config.domain, shapes[shape]);
        bool is_new = true;
        for (int earlier = 0; earlier <= shape; earlier++)
            is_new = is_new && memcmp(&seen[earlier], &domain, sizeof domain) != 0;
        trial.config.domain = seen[shape + 1] = domain;
        Plan plan;
        Refusal ignored;
        if (is_new && rows_of(&domain) <= MOST_GROWTH * rows_of(&start.config.domain) &&
            plan_fits(&plan, &search->job->budget, &trial.config, &ignored))
            try_out(search, trial);
    }
}

static bool write_dat(const void *config, FILE *stream) {
    config_write_dat(config, "The best settings that --tune found", stream);
    return true;
}

static bool publish(const Search *search) {
    const Config *winner = &search->best.config;
    File dat = {.folder = winner->output}, earlier = dat;
    file_replace(&dat, "hpcg.dat", &earlier);
    const bool written = file_fill(&dat, write_dat, winner);
    say(search->screen, "\n");
    screen_show_winner(stdout, winner, search->best.gflops, search->first.gflops);
    screen_show_file(search->screen, "Settings", &dat);
    screen_show_file(search->screen, "Old file", &earlier);
    return written;
}

int tune(const Job *job) {
    const bool speaks = ranks_self() == 0;
    Search search = {.job = job, .screen = speaks && !job->config.quiet ? stdout : NULL};
    screen_introduce(search.screen, job);
    screen_begin_trials(search.screen);

    Trial given = {.config = job->config};
    given.config.memory_percent = 0.0;
    try_out(&search, given);
    search.first = search.best;
    if (search.first.gflops == 0.0) {
        say(speaks ? stderr : NULL, "xhpcg: The given settings fail HPCG's checks. Run them "
                                    "without --tune to see which.\n");
        return STATUS_FAILED;
    }
    try_smoothers(&search);
    try_block_sizes(&search);
    try_shapes(&search);
    return !speaks || publish(&search) ? STATUS_VALID : STATUS_FAILED;
}
