#include "commands/tune.h"

#include "benchmark/signals.h"
#include "config/dat_writer.h"
#include "cpu/cpu.h"
#include "report/files.h"
#include "report/screen.h"
#include "report/trial_table.h"

#include <math.h>
#include <string.h>

#define DAT_NAME "hpcg.dat"
enum { DAT_BYTES = 16 * 1024 }; /* Set aside for it. */

/* Another shape may have this many times the rows. It never has fewer, so an official size stays
 * official. */
static const double MOST_GROWTH = 1.15;

/* Trials that take turns, so that a change in the machine's speed meets them all alike. The first
 * holds the title, and the others challenge it. */
enum { MOST_CONTESTANTS = 7 };
typedef struct {
    int count;
    Trial trial[MOST_CONTESTANTS];
} Contest;

typedef struct {
    const Job *job;
    FILE *screen;
    TrialRecord record;
    Trial given, best;
    double lead; /* Of the best over the given settings, as a fraction. */
    bool is_stopped;
} Search;

/* Adds a challenger that is like the holder, for the caller to change. */
static Trial *enter(Contest *contest) {
    Trial *trial = &contest->trial[contest->count++];
    *trial = (Trial){.config = contest->trial[0].config, .tolerance = contest->trial[0].tolerance};
    return trial;
}

static void enter_smoothers(Contest *contest, const Job *job) {
    (void)job;
    static const Smoother mixes[][LEVELS] = {
        {SMOOTHER_LEVEL, SMOOTHER_LEVEL, SMOOTHER_LEVEL, SMOOTHER_LEVEL},
        {SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK},
        {SMOOTHER_LEVEL, SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR},
        {SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_BLOCK},
        {SMOOTHER_BLOCK, SMOOTHER_BLOCK, SMOOTHER_COLOR, SMOOTHER_COLOR},
        {SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR, SMOOTHER_COLOR},
    };
    _Static_assert(sizeof mixes / sizeof *mixes < MOST_CONTESTANTS, "each mix needs a place");
    for (size_t mix = 0; mix < sizeof mixes / sizeof *mixes; mix++)
        memcpy(enter(contest)->config.method.smoother, mixes[mix], sizeof mixes[mix]);
}

static void enter_block_sizes(Contest *contest, const Job *job) {
    (void)job;
    static const int sizes[] = {2, 4, 16, 128};
    for (size_t at = 0; contest->trial[0].uses_blocks && at < sizeof sizes / sizeof *sizes; at++)
        enter(contest)->config.method.block_size = sizes[at];
}

static void enter_cache_sizes(Contest *contest, const Job *job) {
    enum { KILOBYTE = 1024, MOST_KILOBYTES = 1 << 20 };
    static const double factors[] = {0.25, 0.5, 2.0};
    const Method *method = &contest->trial[0].config.method;
    if (platform_uses_gpu(&job->platform) || !uses(techniques_of(method), TECHNIQUE_TILING)) return;
    /* The file gives all ranks one size. */
    double bytes = (double)cpu_tile_cache(job->platform.cpu, method);
    ranks_reduce(&bytes, 1, REDUCE_MIN);
    for (size_t at = 0; at < sizeof factors / sizeof *factors; at++)
        enter(contest)->config.method.cache =
            KILOBYTE * (int64_t)fmin(ceil(factors[at] * bytes / KILOBYTE), MOST_KILOBYTES);
    if (method->cache) enter(contest)->config.method.cache = 0;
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

static bool has_domain(const Contest *contest, const Domain *domain) {
    for (const Trial *trial = contest->trial; trial < contest->trial + contest->count; trial++)
        if (memcmp(&trial->config.domain, domain, sizeof *domain) == 0) return true;
    return false;
}

static void enter_shapes(Contest *contest, const Job *job) {
    static const double shapes[][3] = {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {1, 1, 2}, {2, 2, 1}};
    const Domain *held = &contest->trial[0].config.domain;
    for (size_t shape = 0; held->pz == 0 && shape < sizeof shapes / sizeof *shapes; shape++) {
        const Domain domain = reshape(*held, shapes[shape]);
        Refusal ignored;
        if (has_domain(contest, &domain) || rows_of(&domain) > MOST_GROWTH * rows_of(held) ||
            !config_check_domain(&domain, job->config.ranks, &ignored))
            continue;
        Trial *trial = enter(contest);
        trial->config.domain = domain;
        trial->tolerance = 0.0;
    }
}

/* Returns whether any challenger is left for another round. */
static bool play_round(Search *search, Contest *contest, int round) {
    const Samples *holder = &contest->trial[0].samples;
    bool is_open = false;
    for (int at = 0; at < contest->count && !search->is_stopped; at++) {
        Trial *trial = &contest->trial[at];
        if (trial->samples.count < round || samples_trail(&trial->samples, holder)) continue;
        trial_sample(trial, search->job, &search->record);
        is_open |= at > 0 && trial->state == TRIAL_SOUND;
        search->is_stopped = signals_ask_to_stop() != 0;
    }
    return is_open && !search->is_stopped;
}

/* Returns the winner, who is the holder unless a challenger leads by more than the noise. */
static const Trial *hold(Search *search, Contest *contest, const char *subject) {
    table_begin_contest(search->screen, subject);
    Trial *const holder = contest->trial, *const end = holder + contest->count;
    for (Trial *trial = holder; trial < end; trial++) trial->samples.count = 0;
    for (int round = 0; round < SAMPLE_ROUNDS && play_round(search, contest, round);) round++;

    const Trial *winner = holder;
    for (const Trial *trial = holder + 1; trial < end; trial++)
        if (samples_win(&trial->samples, &holder->samples) &&
            samples_lead(&trial->samples, &winner->samples) > 0.0)
            winner = trial;
    for (const Trial *trial = holder; trial < end; trial++)
        table_show_trial(search->screen, trial,
                         trial != winner   ? ""
                         : trial == holder ? "stays"
                                           : "best so far");
    say(search->screen, "\n");
    return winner;
}

static void challenge(Search *search, const char *subject,
                      void (*enter_all)(Contest *, const Job *)) {
    Contest contest = {1, {search->best}};
    enter_all(&contest, search->job);
    if (contest.count == 1 || search->is_stopped) return;
    const Trial *winner = hold(search, &contest, subject);
    search->lead =
        (1.0 + search->lead) * (1.0 + samples_lead(&winner->samples, &contest.trial[0].samples)) -
        1.0;
    search->best = *winner;
}

/* The best of many is also the luckiest, so it must win once more, and only that lead is claimed.
 */
static void confirm(Search *search) {
    if (search->lead == 0.0 || search->is_stopped) return;
    Contest contest = {2, {search->given, search->best}};
    const Trial *winner = hold(search, &contest, "The given settings against the best");
    search->lead = samples_lead(&winner->samples, &contest.trial[0].samples);
    search->best = *winner;
}

/* The new file is the one that was read, or else the one that it replaces, with changes. */
static bool write_dat(const void *winner, FILE *stream) {
    const Config *config = winner;
    char replaced[PATH_BYTES];
    snprintf(replaced, sizeof replaced, "%s/" DAT_NAME, config->output);
    if (!config_rewrite_dat(config, config->dat_file[0] ? config->dat_file : replaced, stream))
        config_write_dat(config, "The best settings that --tune found", stream);
    return true;
}

static bool publish(const Search *search, File *dat) {
    File earlier = {.folder = dat->folder};
    const Content content = {write_dat, &search->best.config};
    const bool is_written = file_replace(dat, DAT_NAME, content, &earlier);
    table_show_winner(stdout, &search->best, search->lead);
    screen_show_file(search->screen, "Settings", dat);
    screen_show_file(search->screen, "Old file", &earlier);
    return is_written || file_fall_back(dat, DAT_NAME, content);
}

int tune(const Job *job, Refusal *refusal) {
    const bool speaks = ranks_self() == 0;
    File dat = {.folder = job->config.output};
    if (!all_accept(!speaks || file_reserve(&dat, DAT_BYTES) || file_refuse(&dat, refusal),
                    refusal))
        return STATUS_REFUSED;
    Search search = {job, speaks && !job->config.quiet ? stdout : NULL,
                     .given.config = job->config};
    screen_introduce(search.screen, job);

    search.given.config.memory_percent = 0.0;
    trial_sample(&search.given, job, &search.record);
    if (search.given.state != TRIAL_SOUND) {
        table_show_trial(search.screen, &search.given, "");
        say(speaks ? stderr : NULL, "xhpcg: The given settings fail HPCG's checks. Run them "
                                    "without --tune to see which.\n");
        file_remove(&dat);
        return STATUS_FAILED;
    }
    search.best = search.given;
    challenge(&search, "Smoothers", enter_smoothers);
    challenge(&search, "Block sizes", enter_block_sizes);
    challenge(&search, "Cache sizes", enter_cache_sizes);
    challenge(&search, "Shapes", enter_shapes);
    confirm(&search);
    return !speaks || publish(&search, &dat) ? STATUS_VALID : STATUS_FAILED;
}
