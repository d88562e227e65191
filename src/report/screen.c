#include "report/screen.h"

#include "base/version.h"
#include "benchmark/official.h"
#include "benchmark/profile.h"
#include "report/edition.h"
#include "report/health_section.h"
#include "report/report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { LABEL_WIDTH = 12, TEXT_WIDTH = 84, BAR_WIDTH = 40 };

/* A label and its text, wrapped at spaces into a column. Without text there is no line. */
__attribute__((format(printf, 3, 4))) static void show(FILE *screen, const char *label,
                                                       const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *line = text; *line; label = "") {
        size_t length = strcspn(line, "\n");
        if (length > TEXT_WIDTH) {
            const char *space = memrchr(line, ' ', TEXT_WIDTH + 1);
            if (space) length = (size_t)(space - line);
        }
        say(screen, "  %-*s%.*s\n", LABEL_WIDTH, label, (int)length, line);
        line += length + (line[length] != '\0');
    }
}

Words words_for_box(const Domain *domain) {
    Words words = {{0}};
    text_append(words.text, sizeof words.text, "%d x %d x %d", domain->nx, domain->ny, domain->nz);
    if (domain->pz > 0) text_append(words.text, sizeof words.text, " or %d", domain->zu);
    return words;
}

Words words_for_smoothers(const Smoother smoother[LEVELS]) {
    bool alike = true;
    for (int level = 1; level < LEVELS; level++) alike = alike && smoother[level] == smoother[0];
    Words words = {{0}};
    for (int level = 0; level < (alike ? 1 : LEVELS); level++)
        text_append(words.text, sizeof words.text, "%s%s", level ? "," : "",
                    SMOOTHER_NAMES[smoother[level]]);
    return words;
}

static void show_path(FILE *screen, const char *label, const char *path) {
    char shown[PATH_BYTES] = "";
    text_append(shown, sizeof shown, "%s", strncmp(path, "./", 2) == 0 ? path + 2 : path);
    text_disarm(shown);
    say(screen, "  %-*s%s\n", LABEL_WIDTH, label, shown);
}

static void introduce_problem(FILE *screen, const Config *config) {
    const Domain *domain = &config->domain;
    if (config->dat_file[0]) show_path(screen, "Input", config->dat_file);
    if (config->box_is_default) show(screen, "Input", "%s", REPORT_DEFAULT_BOX);
    show(screen, "Problem", "%s points a rank on %d rank%s (%d x %d x %d): %s equations",
         words_for_box(domain).text, config->ranks, plural(config->ranks), domain->npx, domain->npy,
         domain->npz, words_for_count(totals_of(domain).rows[0]).text);
    show(screen, "Kernels", "%s, smoother %s", KERNEL_SET_NAMES[config->method.kernels],
         words_for_smoothers(config->method.smoother).text);
}

static void introduce_platform(FILE *screen, const Platform *platform) {
    show(screen, "Device", "%s (%s)", platform->device->name, platform->device->instruction_set);
    show(screen, platform_uses_gpu(platform) ? "" : "Why no GPU", "%s", platform->choice.text);
    char place[256];
    placement_describe(platform->placement, 0, place, sizeof place);
    show(screen, "Rank 0", "%s", place);
}

void screen_warn(FILE *screen, const Job *job) {
    for (int number = 0; job_warning(job, number); number++)
        say(screen, "xhpcg: Warning: %s\n", job_warning(job, number));
}

void screen_introduce(FILE *screen, const Job *job) {
    if (!screen) return;
    const Config *config = &job->config;
    const Plan *plan = &job->plan;
    say(screen, HPCG_PROGRAM " " HPCG_VERSION ": %s\n\n", edition_of(job)->banner);
    introduce_problem(screen, config);
    introduce_platform(screen, &job->platform);
    show(
        screen, "Memory", "%s of data, %.1f%% of %s; at most %s a rank",
        words_for_bytes(plan->live).text, 100.0 * plan->live / plan->memory,
        words_for_bytes(plan->memory).text,
        words_for_bytes(platform_uses_gpu(&job->platform) ? plan->gpu_peak : plan->host_peak).text);
    if (config->action != ACTION_TUNE) {
        if (config->seconds > 0)
            show(screen, "Time", "%d s of timed sets", config->seconds);
        else
            show(screen, "Time", "one timed set (the quick path)");
        show(screen, "Official", "%s", official_standing(job, config->seconds, plan->live).text);
    }
    say(screen, "\n");
}

void screen_show_verdict(FILE *screen, const Job *job, const Result *result) {
    const Edition *edition = edition_of(job);
    if (checks_all_pass(&result->checks)) {
        say(screen, "%s%s %.5f\n", edition->rating, edition->is_hpcg ? "" : ":",
            rating_of(&result->effort).gflops);
        return;
    }
    say(screen, "%s INVALID.\n", edition->subject);
    for (Check check = 0; check < CHECKS; check++)
        if (!checks_pass(&result->checks, check))
            show(screen, "Failed", "%s: %s", check_name(check), result->checks.failure[check]);
}

void screen_show_rating_line(FILE *screen, const Job *job, const Result *result) {
    if (edition_of(job)->is_hpcg && checks_all_pass(&result->checks))
        say(screen, "Final Summary::%s=%.5f\n", edition_of(job)->rating,
            rating_of(&result->effort).gflops);
}

/* `bytes` is 0 where a rate would mean nothing. */
static void show_bar(FILE *screen, const char *name, double seconds, double total, double bytes) {
    const double share = fmin(seconds / total, 1.0);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)lround(share * BAR_WIDTH));
    char rate[32] = "";
    if (bytes > 0.0) text_append(rate, sizeof rate, "%9.1f GB/s", giga_rate(bytes, seconds));
    say(screen, "  %-*s|%-*s|%6.1f%%%s\n", LABEL_WIDTH, name, BAR_WIDTH, bar, 100.0 * share, rate);
}

/* The bars share out the seconds that the rating is divided by. */
static void show_chart(FILE *screen, const Result *result) {
    const double total = rating_of(&result->effort).charged_seconds;
    const double *seconds = result->profile.seconds, *bytes = result->profile.bytes;
    for (int level = 0; level < LEVELS; level++) {
        char name[32];
        snprintf(name, sizeof name, "MG level %d", level);
        show_bar(screen, name, seconds[ACCOUNT_CYCLE + level], total, bytes[ACCOUNT_CYCLE + level]);
    }
    show_bar(screen, "SpMV", seconds[ACCOUNT_SPMV], total, bytes[ACCOUNT_SPMV]);
    show_bar(screen, "WAXPBY", seconds[ACCOUNT_WAXPBY], total, bytes[ACCOUNT_WAXPBY]);
    show_bar(screen, "DDOT", seconds[ACCOUNT_DOT], total, bytes[ACCOUNT_DOT]);
    if (ranks_count() > 1) show_bar(screen, "Reductions", seconds[ACCOUNT_REDUCE], total, 0.0);
    show_bar(screen, "Preparation", total - result->effort.timed_seconds, total, 0.0);
}

/* The report's own lines, without those that only repeat them as numbers. */
static void show_health(FILE *screen, const Result *result) {
    Tree *report = tree_create("");
    const Tree *section = add_health_section(report, result);
    for (const Tree *line = section->first_child; line; line = line->next)
        if (line->kind == TREE_LINE || line->kind == TREE_TEXT)
            say(screen, "%s::%s=%s\n", section->key, line->key, line->text);
    tree_destroy(report);
}

void screen_explain(FILE *screen, const Job *job, const Result *result) {
    say(screen, "\n");
    if (!screen) return;
    show_health(screen, result);
    say(screen, "\n");
    if (!checks_all_pass(&result->checks)) return;
    const Effort *effort = &result->effort;
    const Profile *profile = &result->profile;
    show_chart(screen, result);
    say(screen, "\n");

    Smoother smoother[LEVELS];
    for (int level = 0; level < LEVELS; level++) smoother[level] = result->layout[level].smoother;
    show(screen, "Smoother", "%s", words_for_smoothers(smoother).text);
    if (effort->iterations > REFERENCE_ITERATIONS)
        show(screen, "Iterations", "%d for the reference's %d, which costs %.1f%%",
             effort->iterations, REFERENCE_ITERATIONS, 100.0 * (1.0 - rating_of(effort).credit));
    const double reached = giga_rate(profile_total_bytes(profile), effort->timed_seconds);
    show(screen, "Bandwidth",
         "%.1f GB/s, %.0f%% of the %.1f GB/s that plain streaming reaches here", reached,
         100.0 * reached * 1e9 / result->bandwidth, result->bandwidth / 1e9);
    if (ranks_count() > 1)
        show(screen, "Slowest", "rank %d on %s, which worked %.1f%% longer than the mean",
             profile->slowest_rank, profile->slowest_host.text, 100.0 * profile->slowest_excess);
    show(screen, "Memory", "%s of data, %.1f%% of %s; %.0f bytes an equation",
         words_for_bytes(result->live_bytes).text, 100.0 * result->live_bytes / job->plan.memory,
         words_for_bytes(job->plan.memory).text,
         result->live_bytes / (double)effort->totals.rows[0]);
    show(screen, "Official", "%s",
         official_standing(job, effort->timed_seconds, result->live_bytes).text);
}

void screen_show_file(FILE *screen, const char *label, const File *file) {
    if (file->path[0] && !file->error) show_path(screen, label, file->path);
}
