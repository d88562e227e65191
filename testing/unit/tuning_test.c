/* How --tune tells a gain from noise, keeps within the memory, and changes an input file. */
#include "benchmark/trial.h"
#include "config/dat_writer.h"
#include "support/config_words.h"
#include "support/random.h"

#include <stdlib.h>

static Samples noisy(uint64_t *seed, double gflops, double noise) {
    Samples samples = {.count = SAMPLE_ROUNDS};
    for (int round = 0; round < SAMPLE_ROUNDS; round++)
        samples.gflops[round] = gflops * (1.0 + noise * random_signed(seed));
    return samples;
}

static void equals_seldom_win_and_a_clear_lead_always_does(void **state) {
    (void)state;
    uint64_t seed = 1;
    int chance_wins = 0;
    for (int contest = 0; contest < 1000; contest++) {
        const Samples holder = noisy(&seed, 10.0, 0.4), equal = noisy(&seed, 10.0, 0.4);
        chance_wins += samples_win(&equal, &holder);
        const Samples steady = noisy(&seed, 10.0, 0.01), faster = noisy(&seed, 10.5, 0.01);
        assert_true(samples_win(&faster, &steady) && !samples_win(&steady, &faster));
        assert_true(samples_trail(&steady, &faster) && !samples_trail(&faster, &steady));
    }
    assert_in_range(chance_wins, 0, 20);

    const Samples holder = noisy(&seed, 10.0, 0.0), barely = noisy(&seed, 10.05, 0.0);
    assert_false(samples_win(&barely, &holder));
    assert_false(samples_win(&(Samples){SAMPLE_ROUNDS - 1, {20, 20, 20, 20}}, &holder));
    assert_false(samples_trail(&(Samples){1, {1}}, &holder));
}

static void a_trial_that_does_not_fit_is_not_set_up(void **state) {
    (void)state;
    const Config config = words_accepted(1, "-n16 --tune --device=cpu");
    Refusal refusal;
    Job *job = job_create(&config, &refusal);
    assert_non_null(job);
    job->budget.host.available = job->plan.host_peak / 2;
    Trial trial = {.config = config};
    trial_sample(&trial, job, &(TrialRecord){0});
    assert_int_equal(trial.state, TRIAL_TOO_LARGE);
    assert_true(trial.samples.count == 0 && trial.tolerance == 0.0);
    job_destroy(job);
}

/* The new file must also be one that can be read. */
static void expect_rewritten(const char *old, int ranks, const char *words, const char *new) {
    scratch_write("hpcg.dat", old);
    const Config config = words_accepted(ranks, words);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_true(config_rewrite_dat(&config, "hpcg.dat", stream));
    fclose(stream);
    assert_string_equal(text, new);
    scratch_write("hpcg.dat", text);
    free(text);
    const Config again = words_accepted(ranks, "");
    assert_box(again, config.domain.nx, config.domain.ny, config.domain.nz, again.seconds);
    assert_memory_equal(again.method.smoother, config.method.smoother,
                        sizeof config.method.smoother);
}

static void a_file_keeps_its_comments_and_other_keys(void **state) {
    (void)state;
    expect_rewritten(
        "Site\r\nv2\r\n# 3 sides\r\n104x104x104 the box\r\n1800 s\r\nJSON = yes\r\n"
        "Smoother=block # was 7\r\ncolors = 4\r\nmemory = 25%\r\nkernels = strict",
        1, "--dat=hpcg.dat 16 24 32 --smoother=color --cache=512K",
        "Site\r\nv2\r\n# 3 sides\r\n16x24x32 the box\r\n1800 s\r\nJSON = yes\r\n"
        "Smoother=color,color,color,color # was 7\r\n# colors = 4\r\n# memory = 25%\r\n"
        "kernels = strict\ncache = 512K\n");
}

static void a_file_that_was_not_read_keeps_what_was_not_given(void **state) {
    (void)state;
    expect_rewritten(
        "a\nb\n104\n104\n104\n1800\n1 1 2\nkernels = strict\ndevice = cpu\ncache = 1M\n", 2, "-n16",
        "a\nb\n16\n16\n16\n1800\n1 1 2\nkernels = strict\ndevice = cpu\n# cache = 1M\n"
        "smoother = auto,auto,auto,auto\n");
    expect_rewritten("a\nb\n32 32 32\n1800\nkernels = reference\n", 2,
                     "-n16 --rt=60 --npy=2 --without=tiling",
                     "a\nb\n16 16 16\n60\n1 2 1\nkernels = tuned\nsmoother = "
                     "auto,auto,auto,auto\nwithout = tiling\n");
}

static void a_broken_file_is_not_rewritten(void **state) {
    (void)state;
    const Config config = words_accepted(1, "-n16");
    scratch_write("broken", "no box here\n");
    assert_false(config_rewrite_dat(&config, "broken", NULL));
    assert_false(config_rewrite_dat(&config, "missing", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_seldom_win_and_a_clear_lead_always_does),
        cmocka_unit_test(a_trial_that_does_not_fit_is_not_set_up),
        scratch_test(a_file_keeps_its_comments_and_other_keys),
        scratch_test(a_file_that_was_not_read_keeps_what_was_not_given),
        scratch_test(a_broken_file_is_not_rewritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
