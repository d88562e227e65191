#include "commands/run.h"

#include "base/clock.h"
#include "benchmark/phases.h"
#include "report/edition.h"
#include "report/files.h"
#include "report/json.h"
#include "report/report.h"
#include "report/screen.h"

#define LOG_NAME "hpcg%Y%m%dT%H%M%S.txt"

/* The provisional report is renewed before the next set would make it older than this. */
static const double PROVISIONAL_SECONDS = 30.0;

/* What rank 0 writes. */
typedef struct {
    const Job *job;
    FILE *screen;
    File log, provisional, text, json;
    double provisional_time; /* When that was last tried; 0 before the first time. */
} Outputs;

typedef struct {
    Tree *report;
    const Result *result;
} Findings;

static bool write_text(const void *findings, FILE *stream) {
    tree_write(((const Findings *)findings)->report, stream);
    return true;
}

static bool write_json(const void *source, FILE *stream) {
    const Findings *findings = source;
    return json_write(findings->report, findings->result, stream);
}

/* Room for the final files twice, since each replaces a first version. Only a box far too small to
 * rate runs more sets a second than this allows for, and only its JSON is then at risk. */
static size_t bytes_to_reserve(const Job *job) {
    enum {
        FIXED = 48 * 1024,
        PER_LOCAL_RANK = 256,
        PER_NODE = 512,
        PER_SET = 192,
        SETS_A_SECOND = 4
    };
    const size_t text = FIXED + PER_LOCAL_RANK * (size_t)node_count(job->platform.node);
    const size_t json = text + PER_NODE * (size_t)job->platform.nodes +
                        (size_t)job->config.seconds * SETS_A_SECOND * PER_SET;
    return 2 * (text + (job->config.json ? json : 0));
}

static bool open_files(Outputs *outputs, Refusal *refusal) {
    File *log = &outputs->log, *text = &outputs->text;
    *log = *text = (File){.folder = outputs->job->config.output, .time = time(NULL)};
    if (!file_reserve(text, bytes_to_reserve(outputs->job))) return file_refuse(text, refusal);
    if (!file_create(log, LOG_NAME)) {
        file_remove(text);
        return file_refuse(log, refusal);
    }
    /* The log's time names them all. */
    text->time = log->time;
    outputs->provisional = outputs->json = (File){.folder = log->folder, .time = log->time};
    return true;
}

static void keep_provisional_report(void *context, const Result *result) {
    Outputs *outputs = context;
    const double now = clock_seconds(), next_set = result->sets[result->effort.sets - 1].seconds;
    if (result->effort.sets > 1 && now + next_set - outputs->provisional_time < PROVISIONAL_SECONDS)
        return;
    outputs->provisional_time = now;
    const bool has_complained = outputs->provisional.error != 0;
    const Findings findings = {report_so_far(outputs->job, result), result};
    if (!file_publish(&outputs->provisional, UNFINISHED_EDITION.text_name,
                      (Content){write_text, &findings}) &&
        !has_complained)
        file_complain(&outputs->provisional, "provisional report");
    tree_destroy(findings.report);
}

static void publish(Outputs *outputs, const Findings *findings) {
    const Edition *edition = edition_of(outputs->job);
    if (file_publish(&outputs->text, edition->text_name, (Content){write_text, findings}))
        file_remove(&outputs->provisional);
    if (outputs->job->config.json)
        file_publish(&outputs->json, edition->json_name, (Content){write_json, findings});
}

/* The result is safe before the survey, which a launcher's SIGKILL or a sick link may cut short. */
static void announce_result(void *context, const Result *result) {
    Outputs *outputs = context;
    const Findings findings = {report_of_run(outputs->job, result), result};
    publish(outputs, &findings);
    tree_destroy(findings.report);
    say(outputs->screen, "\n");
    screen_show_verdict(stdout, outputs->job, result);
    screen_show_rating_line(outputs->screen, outputs->job, result);
    if (!outputs->text.error) return;
    say(stderr, "xhpcg: ");
    screen_show_verdict(stderr, outputs->job, result);
}

/* Returns whether every file was written. */
static bool conclude(Outputs *outputs, const Result *result) {
    const Findings findings = {report_of_run(outputs->job, result), result};
    publish(outputs, &findings);
    screen_explain(outputs->screen, outputs->job, result);
    const bool has_text = !outputs->text.error || file_fall_back(&outputs->text, "report",
                                                                 (Content){write_text, &findings});
    const bool has_json = !outputs->json.error || file_fall_back(&outputs->json, "JSON file",
                                                                 (Content){write_json, &findings});
    const bool has_log = file_close(&outputs->log) || file_complain(&outputs->log, "log");
    tree_destroy(findings.report);
    screen_show_file(outputs->screen, "Report", &outputs->text);
    screen_show_file(outputs->screen, "JSON", &outputs->json);
    screen_show_file(outputs->screen, "Log", &outputs->log);
    return has_text && has_json && has_log;
}

int run_benchmark(const Job *job, Refusal *refusal) {
    const bool speaks = ranks_self() == 0;
    Outputs outputs = {.job = job, .screen = speaks && !job->config.quiet ? stdout : NULL};
    if (!all_accept(!speaks || open_files(&outputs, refusal), refusal)) return STATUS_REFUSED;

    screen_introduce(outputs.screen, job);
    const Audience audience = {outputs.screen,          outputs.log.stream, stderr,
                               keep_provisional_report, announce_result,    &outputs};
    Result result;
    if (!phases_run(job, speaks ? &audience : &(Audience){0}, &result, refusal)) {
        say(speaks ? stderr : NULL, "xhpcg: %s\n", refusal->text);
        file_remove(&outputs.text);
        file_close(&outputs.log);
        return STATUS_FAILED;
    }
    const bool is_published = !speaks || conclude(&outputs, &result);
    const bool is_valid = checks_all_pass(&result.checks);
    result_destroy(&result);
    return is_valid && is_published ? STATUS_VALID : STATUS_FAILED;
}
