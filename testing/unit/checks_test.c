#include "benchmark/validation.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void no_limit_admits_a_nan_or_an_infinity(void **state) {
    (void)state;
    assert_true(is_within(-1.0, 1.0) && is_within(DBL_MAX, DBL_MAX) && is_within(0.0, 0.0));
    assert_false(is_within(-2.0, 1.0));
    assert_false(is_within(NAN, 1.0) || is_within(1.0, NAN) || is_within(-NAN, DBL_MAX));
    assert_false(is_within(INFINITY, INFINITY) || is_within(1.0, INFINITY));
}

static void a_check_keeps_its_first_fault(void **state) {
    (void)state;
    Checks checks = {0};
    checks_require(&checks, CHECK_SYMMETRY, true, "none");
    assert_true(checks_all_pass(&checks));
    checks_require(&checks, CHECK_SYMMETRY, false, "fault %d", 1);
    checks_require(&checks, CHECK_SYMMETRY, false, "fault %d", 2);
    checks_require(&checks, CHECK_SYMMETRY, true, "none");
    assert_string_equal(checks.failure[CHECK_SYMMETRY], "fault 1");
    assert_true(checks_pass(&checks, CHECK_SPECTRAL) && !checks_all_pass(&checks));
}

static Checks check_sets(double usual, double last) {
    enum { SETS = 1000 };
    Set sets[SETS];
    for (int set = 0; set < SETS; set++)
        sets[set] = (Set){.seconds = 1.0, .scaled_residual = set < SETS - 1 ? usual : last};
    Checks checks = {0};
    validate_sets(sets, SETS, (Outcome){.scaled_residual = usual}, &checks);
    return checks;
}

static void equal_sets_have_a_variance_of_exactly_zero(void **state) {
    (void)state;
    const Checks checks = check_sets(0.1, 0.1);
    assert_true(checks_all_pass(&checks));
    assert_true(checks.residual_mean == 0.1 && checks.residual_variance == 0.0);
}

static void one_odd_set_fails_however_small_the_variance(void **state) {
    (void)state;
    Checks checks = check_sets(1e-9, 2e-9);
    assert_false(checks_pass(&checks, CHECK_REPRODUCIBILITY));
    assert_true(fabs(checks.residual_variance / 0.999e-21 - 1.0) < 1e-9);
    checks = check_sets(1e-9, NAN);
    assert_false(checks_pass(&checks, CHECK_REPRODUCIBILITY));
}

static bool converges(bool reached, double residual, double tolerance) {
    Checks checks = {0};
    validate_convergence((Outcome){.reached = reached, .scaled_residual = residual}, tolerance,
                         &checks, NULL);
    return checks_pass(&checks, CHECK_ITERATIONS);
}

static void convergence_needs_finite_figures(void **state) {
    (void)state;
    assert_true(converges(true, 1e-9, 1e-9));
    assert_false(converges(false, 1e-3, 1e-9));
    assert_false(converges(true, NAN, 1e-9) || converges(true, 1e-9, INFINITY));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_limit_admits_a_nan_or_an_infinity),
        cmocka_unit_test(a_check_keeps_its_first_fault),
        cmocka_unit_test(equal_sets_have_a_variance_of_exactly_zero),
        cmocka_unit_test(one_odd_set_fails_however_small_the_variance),
        cmocka_unit_test(convergence_needs_finite_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
