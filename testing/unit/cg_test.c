/* Every kernel set makes three global sums in an iteration and forms |r|, timed or not. */
#include "cpu/cpu.h"
#include "solver/cg.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    int sums, scalars_summed, norms;
} Counts;

static const DeviceOps *real;
static Counts counts;

static void count_reduce(Device *device, double *scalars, int count) {
    counts.sums++;
    counts.scalars_summed += count;
    real->reduce(device, scalars, count);
}

static void count_reduce_norm(Device *device, const double *square, double *norm) {
    counts.sums++;
    counts.scalars_summed++;
    counts.norms++;
    real->reduce_norm(device, square, norm);
}

/* One more of each forms the first residual. */
static void expect_counts_of(int iterations) {
    assert_int_equal(counts.sums, 3 * iterations + 1);
    assert_int_equal(counts.scalars_summed, counts.sums);
    assert_int_equal(counts.norms, iterations + 1);
    counts = (Counts){0};
}

static void expect_the_same_cg(Solver *solver, int iterations) {
    Goal goal = {.rhs = solver_rhs(solver), .max_iterations = iterations};
    cg_solve(solver, goal);
    expect_counts_of(iterations);
    goal.preconditioned = true;
    const Outcome solved = cg_solve(solver, goal);
    expect_counts_of(iterations);
    const Outcome timed = cg_run_set(solver, iterations);
    expect_counts_of(iterations);
    assert_true(solved.scaled_residual < 0.5 && timed.scaled_residual == solved.scaled_residual);
}

static void an_iteration_makes_three_global_sums(void **state) {
    (void)state;
    Refusal refusal;
    Device *device = cpu_create("auto", &refusal);
    DeviceOps counting = *(real = device->ops);
    counting.reduce = count_reduce;
    counting.reduce_norm = count_reduce_norm;
    device->ops = &counting;
    for (Kernels kernels = 0; kernels < KERNEL_SETS; kernels++) {
        Problem *problem =
            problem_create(device, &(Domain){16, 16, 16, 1, 1, 1, 0, 0, 0}, stencil_of_hpcg(),
                           KERNEL_SET[kernels].storage != STORAGE_NONE);
        Backend *backend = real->create_backend(device, problem, &(Method){.kernels = kernels});
        Solver *solver = solver_create(backend, problem);
        expect_the_same_cg(solver, 1);
        expect_the_same_cg(solver, 4);
        solver_destroy(solver);
        backend->ops->destroy(backend);
        problem_destroy(problem);
    }
    real->destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_iteration_makes_three_global_sums)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
