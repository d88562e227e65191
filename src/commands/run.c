#include "commands/run.h"

#include "base/text.h"
#include "benchmark/phases.h"
#include "report/files.h"
#include "report/json.h"
#include "report/report.h"
#include "report/screen.h"

/* strftime() patterns, with the reference's names. */
#define LOG_NAME "hpcg%Y%m%dT%H%M%S.txt"
#define REPORT_STEM "HPCG-Benchmark_3.1_%Y-%m-%d_%H-%M-%S"
#define MATRIX_FREE_STEM "Matrix-Free-Stencil_%Y-%m-%d_%H-%M-%S"

typedef struct {
    const Tree *report;
    const Result *result;
} Findings;

static bool write_report(const void *findings, FILE *stream) {
    tree_write(((const Findings *)findings)->report, stream);
    return true;
}

static bool write_json(const void *context, FILE *stream) {
    const Findings *findings = context;
    return json_write(findings->report, findings->result, stream);
}

/* Returns whether every file was written. The log's time names them all. */
static bool publish(const Job *job, const Result *result, File *log, FILE *screen) {
    const bool matrix_free = job_is_matrix_free(job);
    Tree *report = report_of_run(job, result);
    const Findings findings = {report, result};
    File text = {.folder = log->folder, .time = log->time}, json = text;

    file_create(&text, matrix_free ? MATRIX_FREE_STEM ".txt" : REPORT_STEM ".txt");
    bool complete = file_fill(&text, write_report, &findings);
    if (job->config.json) {
        file_create(&json, matrix_free ? MATRIX_FREE_STEM ".json" : REPORT_STEM ".json");
        complete = file_fill(&json, write_json, &findings) && complete;
    }
    complete = file_close(log) && complete;
    tree_destroy(report);

    say(screen, "\n");
    screen_show_verdict(stdout, job, result);
    screen_explain(screen, job, result);
    screen_show_file(screen, "Report", &text);
    screen_show_file(screen, "JSON", &json);
    screen_show_file(screen, "Log", log);
    return complete;
}

int run_benchmark(const Job *job, Refusal *refusal) {
    const bool speaks = ranks_self() == 0;
    File log = {.folder = job->config.output, .time = time(NULL)};
    if (!all_accept(!speaks || file_create(&log, LOG_NAME) || file_refuse(&log, refusal), refusal))
        return STATUS_REFUSED;

    FILE *screen = speaks && !job->config.quiet ? stdout : NULL;
    screen_introduce(screen, job);
    Result result = phases_run(job, screen, log.stream);
    const bool published = !speaks || publish(job, &result, &log, screen);
    const bool valid = checks_all_pass(&result.checks);
    result_destroy(&result);
    return valid && published ? STATUS_VALID : STATUS_FAILED;
}
