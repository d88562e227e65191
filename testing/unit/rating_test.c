#include "benchmark/rating.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The run in testing/data/reference-report.txt, whose figures have six digits. */
static Effort official_run(void) {
    const Domain domain = {.nx = 64, .ny = 64, .nz = 64, .npx = 2, .npy = 1, .npz = 1};
    return (Effort){.totals = totals_of(&domain),
                    .sets = 2,
                    .iterations = 50,
                    .setup_seconds = 0.487952,
                    .optimise_seconds = 2.4e-07,
                    .timed_seconds = 5.78999};
}

static bool is_close(double value, double expected) {
    return fabs(value / expected - 1.0) < 5e-6;
}

static void flops_bytes_and_ratings_are_the_official_codes(void **state) {
    (void)state;
    const Effort effort = official_run();
    const Rating rating = rating_of(&effort);
    const double bytes = rating.bytes_read + rating.bytes_written;
    assert_true(is_close(rating.flops[OPERATION_DDOT], 3.1667e+08));
    assert_true(is_close(rating.flops[OPERATION_WAXPBY], 3.1667e+08));
    assert_true(is_close(rating.flops[OPERATION_SPMV], 2.8132e+09));
    assert_true(is_close(rating.flops[OPERATION_MG], 1.56768e+10));
    assert_true(is_close(rating.total_flops, 1.91234e+10));
    assert_true(is_close(giga_rate(rating.bytes_read, effort.timed_seconds), 20.3577));
    assert_true(is_close(giga_rate(rating.bytes_written, effort.timed_seconds), 4.70509));
    assert_true(is_close(giga_rate(bytes, rating.charged_seconds), 24.6474));
    assert_true(is_close(rating.gflops, 3.24809));
    assert_true(is_close(rating.gflops_2_4, 3.30284));
}

static void extra_iterations_earn_nothing(void **state) {
    (void)state;
    Effort effort = official_run();
    effort.iterations = 100;
    const Rating rating = rating_of(&effort);
    assert_true(rating.credit == 0.5);
    /* Only the first residual of a set is not doubled. */
    assert_true(rating.gflops < 3.24809 && rating.gflops > 0.995 * 3.24809);
}

static void each_set_pays_a_tenth_of_the_preparation(void **state) {
    (void)state;
    Effort effort = official_run();
    effort.sets = 30, effort.timed_seconds = 100, effort.setup_seconds = 2,
    effort.optimise_seconds = 5;
    const Rating rating = rating_of(&effort);
    assert_true(is_close(rating.gflops, rating.total_flops / 121 / 1e9));
    assert_true(is_close(rating.gflops_2_4, rating.total_flops / 115 / 1e9));
}

static void totals_pass_32_bits(void **state) {
    (void)state;
    const Domain domain = {.nx = 432, .ny = 432, .nz = 432, .npx = 50, .npy = 50, .npz = 40};
    const Totals totals = totals_of(&domain);
    assert_int_equal(totals.rows[0], INT64_C(21600) * 21600 * 17280);
    assert_int_equal(totals.nonzeros[0], INT64_C(64798) * 64798 * 51838);
    assert_int_equal(totals.nonzeros[3], INT64_C(8098) * 8098 * 6478);
}

static void a_rate_over_no_time_is_zero(void **state) {
    (void)state;
    assert_true(giga_rate(1e9, 0.0) == 0.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flops_bytes_and_ratings_are_the_official_codes),
        cmocka_unit_test(extra_iterations_earn_nothing),
        cmocka_unit_test(each_set_pays_a_tenth_of_the_preparation),
        cmocka_unit_test(totals_pass_32_bits),
        cmocka_unit_test(a_rate_over_no_time_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
