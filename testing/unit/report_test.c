/* The tree, the report's text and the files. Like every unit test, this is built without MPI. */
#include "base/text.h"
#include "benchmark/phases.h"
#include "benchmark/signals.h"
#include "report/files.h"
#include "report/report.h"
#include "support/scratch_folder.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Takes the tree. The caller frees the text. */
static char *text_of(Tree *tree) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    tree_write(tree, stream);
    fclose(stream);
    tree_destroy(tree);
    return text;
}

static void a_tree_is_written_in_order_with_one_line_a_key(void **state) {
    (void)state;
    Tree *tree = tree_create("Title");
    Tree *section = tree_section(tree, "A");
    tree_count(tree_item(section, "List"), "n", INT64_C(1) << 40);
    tree_number(tree_item(section, "List"), "n", 1234567.0);
    tree_fixed(tree_section(section, "B"), "rating", 2e7);
    tree_text(tree, "key\n", "%s", "caf\xc3\xa9\r\nA::n=1");
    char *text = text_of(tree);
    assert_string_equal(text, "Title\nA=\nA::n=1099511627776\nA::n=1.23457e+06\nA::B=\n"
                              "A::B::rating=20000000.00000\nkey?=caf????A::n=1\n");
    free(text);
}

static void outside_text_is_coded_where_it_could_mislead(void **state) {
    (void)state;
    Tree *tree = tree_create("");
    tree_verbatim(tree, "plain", "xhpcg --memory=25% 'rack 7'");
    tree_verbatim(tree, "odd", "PASSED\nA::b INVALID rating of=9 %41\xff");
    char *text = text_of(tree);
    assert_string_equal(text, "plain=xhpcg --memory=25% 'rack 7'\n"
                              "odd=%50ASSED%0AA%3A:b IN%56ALID %72ating of=9 %2541%FF\n");
    free(text);
}

static void numbers_are_worded_for_people(void **state) {
    (void)state;
    assert_string_equal(words_for_count(7).text, "7");
    assert_string_equal(words_for_count(INT64_C(8062156800005)).text, "8,062,156,800,005");
    assert_string_equal(words_for_bytes(999.7e6).text, "1 GB");
    assert_string_equal(words_for_bytes(4.56e15).text, "4.56 PB");
    assert_string_equal(words_for_seconds(0.123).text, "0.12 s");
    assert_string_equal(words_for_seconds(1799.7).text, "30 min 0 s");
    assert_string_equal(words_for_size(4 << 20).text, "4M");
    assert_string_equal(words_for_size(1536 << 10).text, "1536K");
    assert_string_equal(words_for_size(1025).text, "1025");
    assert_string_equal(words_for_utc(1e9 + 0.25).text, "2001-09-09T01:46:40.250Z");
}

static Job *small_job(void) {
    char *argv[] = {"xhpcg", "-n16", "--device=cpu", NULL};
    Config config;
    Refusal refusal;
    assert_true(config_read(&config, 3, argv, 1, &refusal));
    Job *job = job_create(&config, &refusal);
    assert_non_null(job);
    return job;
}

static Result result_of(const Job *job, Audience audience) {
    Result result;
    Refusal why;
    assert_true(phases_run(job, &audience, &result, &why));
    return result;
}

static void expect_ending(const Job *job, const Result *result, const char *ending) {
    char *text = text_of(report_of_run(job, result));
    assert_string_equal(text + strlen(text) - strlen(ending), ending);
    assert_null(strstr(text, "DDOT Timing Variations"));
    assert_true(!strstr(text, "=nan") && !strstr(text, "=-nan") && !strstr(text, "=inf"));
    free(text);
}

static void the_summary_follows_the_time_and_the_checks(void **state) {
    (void)state;
    Job *job = small_job();
    Result result = result_of(job, (Audience){0});
    result.profile = (Profile){0}; /* As from a clock too coarse to see any kernel. */
    result.reference_seconds = 0.0;
    result.effort.timed_seconds = 1799.5;
    expect_ending(job, &result,
                  "Final Summary::Results are valid but execution time (sec) is=1799.5\n"
                  "Final Summary::You have selected the QuickPath option=Results are official for "
                  "legacy installed systems with confirmation from the HPCG Benchmark leaders.\n"
                  "Final Summary::After confirmation please upload results from the YAML file "
                  "contents to=http://hpcg-benchmark.org\n");
    job->config.seconds = 1800;
    expect_ending(
        job, &result,
        "=1799.5\nFinal Summary::Official results execution time (sec) must be at least=1800\n");
    result.effort.timed_seconds = 1800.0;
    expect_ending(job, &result,
                  "\nFinal Summary::Please upload results from the YAML file contents "
                  "to=http://hpcg-benchmark.org\n");
    checks_require(&result.checks, CHECK_SPECTRAL, false, "one");
    checks_require(&result.checks, CHECK_ITERATIONS, false, "two");
    expect_ending(job, &result,
                  "Final Summary=\nFinal Summary::HPCG result is=INVALID.\n"
                  "Final Summary::Failed check=Spectral: one; Iteration count: two\n"
                  "Final Summary::Please review the YAML file contents=You may NOT submit these "
                  "results for consideration.\n");
    result_destroy(&result);
    job_destroy(job);
}

typedef struct {
    const Device *device;
    int calls;
} Witness;

static void expect_standing_solver(void *context, const Result *result) {
    Witness *witness = context;
    witness->calls++;
    assert_true(result->live_bytes > 0.0 &&
                (double)witness->device->live_bytes == result->live_bytes);
    assert_true(result->backend_bytes > 0.0 && result->backend_bytes < result->live_bytes);
}

static void the_result_is_handed_over_before_the_solver_is_destroyed(void **state) {
    (void)state;
    Job *job = small_job();
    Witness witness = {.device = job->platform.device};
    Result result =
        result_of(job, (Audience){.after_phases = expect_standing_solver, .context = &witness});
    assert_int_equal(witness.calls, 1);
    result_destroy(&result);
    job_destroy(job);
}

static void an_official_run_that_falls_short_of_its_share_ends_before_the_sets(void **state) {
    (void)state;
    Job *job = small_job();
    job->config.seconds = 1800;
    job->plan.live *= 2;
    job->plan.memory = job->plan.installed = 3 * job->plan.live;
    Result result;
    Refusal why = {""};
    assert_false(phases_run(job, &(Audience){0}, &result, &why));
    assert_true(why.text[0] != '\0' && job->platform.device->live_bytes == 0);
    job_destroy(job);
}

static void a_name_that_is_taken_moves_on_a_second(void **state) {
    (void)state;
    File first = {.folder = "new/deeper/", .time = 1000000000}, second = first;
    assert_true(file_create(&first, "at-%S") && file_create(&second, "at-%S"));
    assert_string_equal(strrchr(first.path, '/'), "/at-40");
    assert_string_equal(strrchr(second.path, '/'), "/at-41");
    assert_true(file_close(&first) && file_close(&second));
}

/* Returns the earlier limit. */
static rlim_t limit_file_size(rlim_t bytes) {
    signals_install();
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, limit.rlim_max}), 0);
    return limit.rlim_cur;
}

static void a_write_that_failed_earlier_shows_its_cause_at_closing(void **state) {
    (void)state;
    File file = {.folder = "."};
    assert_true(file_create(&file, "log"));
    const rlim_t earlier = limit_file_size(4);
    say(file.stream, "more than there is room for\n");
    limit_file_size(earlier);
    assert_false(file_close(&file));
    assert_int_equal(file.error, EFBIG);
}

static bool write_words(const void *words, FILE *stream) {
    return fputs(words, stream) >= 0;
}

static void expect_file(const char *path, const char *words) {
    char found[64] = "";
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    assert_int_equal(fread(found, 1, sizeof found - 1, stream), strlen(words));
    fclose(stream);
    assert_string_equal(found, words);
    glob_t drafts;
    assert_int_equal(glob(".xhpcg*", 0, NULL, &drafts), GLOB_NOMATCH);
}

static void a_file_is_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    File file = {.folder = "."}, dat = file, moved = file;
    assert_true(file_reserve(&file, 10000) &&
                file_publish(&file, "report", (Content){write_words, "one"}));
    expect_file("report", "one");
    assert_true(file_publish(&file, "report", (Content){write_words, "two"}));

    const Content too_long = {write_words, "more than there is room for"};
    const rlim_t earlier = limit_file_size(4);
    const bool any_succeeded = file_publish(&file, "report", too_long) ||
                               file_replace(&dat, "report", too_long, &moved) ||
                               file_reserve(&dat, 10000);
    limit_file_size(earlier);
    assert_false(any_succeeded);
    expect_file("report", "two");
    assert_int_equal(access("report.1", F_OK), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_written_in_order_with_one_line_a_key),
        cmocka_unit_test(outside_text_is_coded_where_it_could_mislead),
        cmocka_unit_test(numbers_are_worded_for_people),
        cmocka_unit_test(the_summary_follows_the_time_and_the_checks),
        cmocka_unit_test(the_result_is_handed_over_before_the_solver_is_destroyed),
        cmocka_unit_test(an_official_run_that_falls_short_of_its_share_ends_before_the_sets),
        scratch_test(a_name_that_is_taken_moves_on_a_second),
        scratch_test(a_write_that_failed_earlier_shows_its_cause_at_closing),
        scratch_test(a_file_is_replaced_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
