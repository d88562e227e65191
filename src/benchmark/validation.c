#include "benchmark/validation.h"

#include "base/memory.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

/* HPCG's own limits. */
enum { REPEATS = 2, SPECTRAL_ROWS = 9, SPECTRAL_MAX_ITERATIONS = 50 };
static const double SPECTRAL_SCALE = 1e6, SPECTRAL_TOLERANCE = 1e-12;
static const double MATRIX_NORM = 2 * 26.0, MAX_VARIANCE = 1e-6;

/* Further limits, for faults that HPCG's let through. Each is far above rounding error. */
static const double MAX_PRODUCT_ERROR = 1e-12, MAX_ASYMMETRY = 1e-10;
static const double MAX_RESIDUAL_DRIFT = 1e-10, MAX_SET_DIFFERENCE = 1e-6;

/* What the tests of the kernels work with. */
typedef struct {
    const System *system;
    const Box *box;
    Checks *checks;
    FILE *log;
    double *natural;         /* On the host. */
    double *x, *y, *product; /* On the device. */
} Workspace;

static void fill_natural(const Workspace *work, double value) {
    for (Row row = 0; row < work->box->rows; row++) work->natural[row] = value;
}

/* Stores the host vector, scaled so that the matrix has ten clusters of eigenvalues. */
static void write_exaggerated(const Workspace *work, double *vector) {
    const GlobalRow first = box_global_row(work->box, 0);
    for (Row row = 0; row < work->box->rows; row++) {
        /* A line is longer than the special rows, so they all follow one rank's first row. */
        const bool is_special = first + row < SPECTRAL_ROWS;
        work->natural[row] *=
            is_special ? (double)(first + row + 2) * SPECTRAL_SCALE : SPECTRAL_SCALE;
    }
    solver_write(work->system->solver, vector, work->natural);
}

/* Returns the most iterations taken. */
static int solve_exaggerated(const Workspace *work, const double *rhs, bool preconditioned,
                             int limit) {
    const char *kind = preconditioned ? "preconditioned" : "unpreconditioned";
    const Goal goal = {.rhs = rhs,
                       .preconditioned = preconditioned,
                       .tolerance = SPECTRAL_TOLERANCE,
                       .max_iterations = SPECTRAL_MAX_ITERATIONS};
    int most = 0;
    say(work->log, "Spectral test, %s\n", kind);
    for (int call = 0; call < REPEATS; call++) {
        const Outcome outcome = cg_solve(work->system->solver, goal);
        say(work->log, "Call [%d] Number of Iterations [%d] Scaled Residual [%g]\n", call,
            outcome.iterations, outcome.scaled_residual);
        checks_require(work->checks, CHECK_SPECTRAL,
                       outcome.reached && is_finite(outcome.scaled_residual) &&
                           outcome.iterations <= limit,
                       "%s CG must reach %g in %d iterations, and was at %g after %d", kind,
                       SPECTRAL_TOLERANCE, limit, outcome.scaled_residual, outcome.iterations);
        if (outcome.iterations > most) most = outcome.iterations;
    }
    return most;
}

static void test_spectrum(const Workspace *work) {
    Solver *solver = work->system->solver;
    Backend *backend = work->system->backend;
    double *diagonal = work->x, *rhs = work->y;
    fill_natural(work, work->system->problem->stencil.weight[CENTRE]);
    write_exaggerated(work, diagonal);
    solver_read(solver, work->natural, solver_rhs(solver));
    write_exaggerated(work, rhs);

    backend->ops->use_diagonal(backend, diagonal);
    work->checks->spectral_plain = solve_exaggerated(work, rhs, false, SPECTRAL_LIMIT_PLAIN);
    work->checks->spectral_preconditioned =
        solve_exaggerated(work, rhs, true, SPECTRAL_LIMIT_PRECONDITIONED);
    backend->ops->use_diagonal(backend, NULL);
}

/* In [1, 2): the SplitMix64 generator's output at this step. */
static double random_at(uint64_t step) {
    uint64_t bits = (step + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return 1.0 + (double)(int64_t)((bits ^ bits >> 31) >> 12) * DBL_EPSILON;
}

/* Each entry depends only on its global row and on which of the two vectors this is. */
static void write_random(const Workspace *work, double *vector, int which) {
    const Box *box = work->box;
    for (Row line = 0; line < box->rows; line += box->size[0]) {
        const GlobalRow first = box_global_row(box, line);
        for (int x = 0; x < box->size[0]; x++)
            work->natural[line + x] = random_at((uint64_t)(2 * (first + x) + which));
    }
    solver_write(work->system->solver, vector, work->natural);
}

/* Returns |x.My - y.Mx| on HPCG's scale. That scale grows as the square of the row count, so the
 * difference is also held against |x| |My|. */
static double test_symmetry_of(const Workspace *work, const char *name,
                               void (*apply)(Solver *, double *, double *)) {
    Solver *solver = work->system->solver;
    const double x_x = solver_dot(solver, work->x, work->x);
    const double y_y = solver_dot(solver, work->y, work->y);
    apply(solver, work->y, work->product);
    const double x_my = solver_dot(solver, work->x, work->product);
    const double my_my = solver_dot(solver, work->product, work->product);
    apply(solver, work->x, work->product);
    const double difference = fabs(x_my - solver_dot(solver, work->y, work->product));

    const double departure = difference / (2 * MATRIX_NORM * x_x * y_y * DBL_EPSILON);
    const double relative = difference / sqrt(x_x * my_my);
    checks_require(work->checks, CHECK_SYMMETRY,
                   is_within(departure, 1.0) && is_finite(my_my) &&
                       is_within(relative, MAX_ASYMMETRY),
                   "%s departs from symmetry by %g on HPCG's scale and by %g relative to its size",
                   name, departure, relative);
    return departure;
}

static void test_symmetry(const Workspace *work) {
    Checks *checks = work->checks;
    write_random(work, work->x, 0);
    write_random(work, work->y, 1);
    checks->spmv_departure = test_symmetry_of(work, "SpMV", solver_multiply);
    say(work->log, "Departure from symmetry (scaled) for SpMV abs(x'*A*y - y'*A*x) = %g\n",
        checks->spmv_departure);
    checks->mg_departure = test_symmetry_of(work, "MG", solver_precondition);
    say(work->log, "Departure from symmetry (scaled) for MG abs(x'*Minv*y - y'*Minv*x) = %g\n",
        checks->mg_departure);
    checks_require(checks, CHECK_SYMMETRY, solver_uses_every_level(work->system->solver, work->x),
                   "MG does not use all %d levels", LEVELS);
}

/* Over all ranks. A NaN counts as the largest number, since a maximum would drop it. */
static double distance_from_rhs(const Workspace *work) {
    const int *size = work->box->size;
    const double *value = work->natural;
    double largest = 0.0;
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            for (int x = 0; x < size[0]; x++) {
                const double error = fabs(*value++ - stencil_rhs(work->box, (Point){x, y, z}));
                if (!is_within(error, largest)) largest = is_finite(error) ? error : DBL_MAX;
            }
        }
    }
    ranks_reduce(&largest, 1, REDUCE_MAX);
    return largest;
}

static void test_exact_solution(const Workspace *work) {
    Solver *solver = work->system->solver;
    fill_natural(work, 1.0);
    solver_write(solver, work->x, work->natural);
    for (int call = 0; call < REPEATS; call++) {
        solver_multiply(solver, work->x, work->product);
        solver_read(solver, work->natural, work->product);
        const double error = distance_from_rhs(work);
        say(work->log, "SpMV call [%d] Residual [%g]\n", call, error);
        checks_require(work->checks, CHECK_SYMMETRY, is_within(error, MAX_PRODUCT_ERROR),
                       "SpMV of the exact solution misses the right-hand side by %g", error);
    }
}

void validate_kernels(const System *system, Checks *checks, FILE *log) {
    const Box *box = &system->problem->level[0].box;
    const Workspace work = {.system = system,
                            .box = box,
                            .checks = checks,
                            .log = log,
                            .natural = memory_allocate((size_t)box->rows, sizeof(double)),
                            .x = solver_allocate(system->solver),
                            .y = solver_allocate(system->solver),
                            .product = solver_allocate(system->solver)};
    test_spectrum(&work);
    test_symmetry(&work);
    test_exact_solution(&work);

    Device *device = system->problem->device;
    device->ops->release(device, work.product);
    device->ops->release(device, work.y);
    device->ops->release(device, work.x);
    memory_release(work.natural);
}

void validate_convergence(Outcome solve, double tolerance, Checks *checks, FILE *log) {
    say(log, "Tolerance [%g] Iterations [%d] Reached [%g]\n", tolerance, solve.iterations,
        solve.scaled_residual);
    checks_require(checks, CHECK_ITERATIONS,
                   solve.reached && is_finite(tolerance) && is_finite(solve.scaled_residual),
                   "CG must reach the reference's residual of %g, and ended at %g", tolerance,
                   solve.scaled_residual);
}

void validate_sets(const Set *sets, int64_t count, Outcome solve, Checks *checks) {
    /* Summing differences from the first makes the variance of equal values exactly 0. */
    const double first = sets[0].scaled_residual;
    double shift = 0.0, squares = 0.0;
    for (int64_t set = 0; set < count; set++) shift += sets[set].scaled_residual - first;
    checks->residual_mean = first + shift / (double)count;
    for (int64_t set = 0; set < count; set++) {
        const double residual = sets[set].scaled_residual;
        squares += (residual - checks->residual_mean) * (residual - checks->residual_mean);
        /* HPCG's limit on the variance passes any residuals below 0.001, however wrong. */
        checks_require(
            checks, CHECK_REPRODUCIBILITY,
            is_within(residual - solve.scaled_residual, MAX_SET_DIFFERENCE * solve.scaled_residual),
            "set %lld ended at a residual of %g, and the same solve before it at %g",
            (long long)set, residual, solve.scaled_residual);
    }
    checks->residual_variance = squares / (double)count;
    checks_require(checks, CHECK_REPRODUCIBILITY,
                   is_within(checks->residual_variance, MAX_VARIANCE),
                   "the sets' residuals have a variance of %g", checks->residual_variance);
}

void validate_solution(const System *system, Outcome set, Checks *checks, FILE *log) {
    const double true_residual = cg_true_residual(system->solver) / set.initial_norm;
    say(log, "True residual, scaled [%g]\n", true_residual);
    checks_require(checks, CHECK_ITERATIONS,
                   is_within(true_residual - set.scaled_residual, MAX_RESIDUAL_DRIFT),
                   "the last set's true residual is %g, and CG's recurrence says %g", true_residual,
                   set.scaled_residual);
}
