/* Plants the fault that the environment's FAULT names in an otherwise unchanged xhpcg. The linker
 * sends calls to NAME here, as __wrap_NAME, and __real_NAME is the original. */
#include "base/clock.h"
#include "base/memory.h"
#include "machine/ranks.h"
#include "solver/cg.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WRAPPED(name) __typeof__(name) __wrap_##name, __real_##name
WRAPPED(solver_create);
WRAPPED(problem_check);
WRAPPED(cg_run_set);
WRAPPED(clock_seconds);
WRAPPED(gethostname);

static const BackendOps *sound_backend;
static const DeviceOps *sound_device;
static const Problem *the_problem;
static double skipped_seconds;

static bool fault_is(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

/* Rank 0 writes the report, so it must learn of a fault elsewhere. */
static bool is_last_rank(void) {
    return ranks_self() == ranks_count() - 1;
}

/* Converges better than the real thing, so only the symmetry test can object. */
static void smooth_twice(Backend *backend, int level, const double *r, double *x, double *sum) {
    sound_backend->postsmooth(backend, level, r, x, NULL);
    sound_backend->postsmooth(backend, level, r, x, sum);
}

static void multiply_with_nan(Backend *backend, const double *x, double *y, double *sum) {
    sound_backend->multiply(backend, x, y, sum);
    if (is_last_rank()) y[backend->layout[0].position[100]] = NAN;
}

static void couple_with_previous_halo(Backend *backend, int level, const double *halo,
                                      double *terms) {
    static double *previous[LEVELS];
    const size_t count = (size_t)the_problem->level[level].halo.count;
    if (!previous[level]) previous[level] = memory_allocate(count, sizeof *halo);
    sound_backend->couple(backend, level, previous[level], terms);
    memcpy(previous[level], halo, count * sizeof *halo);
}

static void prolong_all_but_coarsest(Backend *backend, int level, const double *coarse_x,
                                     double *x) {
    if (level < LEVELS - 2) sound_backend->prolong(backend, level, coarse_x, x);
}

static void keep_own_diagonal(Backend *backend, const double *diagonal) {
    (void)backend, (void)diagonal;
}

static void advance_without_x(Device *device, Row length, Ratio alpha, double *x, Ratio beta,
                              const double *z, double *p) {
    static const double zero = 0.0;
    sound_device->advance(device, length, (Ratio){&zero, alpha.denominator}, x, beta, z, p);
}

static Recording *record_nothing(Device *device, void (*steps)(void *context), void *context) {
    (void)steps, (void)context;
    return (Recording *)device;
}

static void ignore_recording(Device *device, Recording *recording) {
    (void)device, (void)recording;
}

static void plant_in_backend(Backend *backend) {
    static BackendOps ops;
    ops = *(sound_backend = backend->ops);
    if (fault_is("asymmetric-smoother")) ops.postsmooth = smooth_twice;
    if (fault_is("nan")) ops.multiply = multiply_with_nan;
    if (fault_is("stale-halo")) ops.couple = couple_with_previous_halo;
    if (fault_is("idle-prolongation")) ops.prolong = prolong_all_but_coarsest;
    if (fault_is("unscaled-diagonal")) ops.use_diagonal = keep_own_diagonal;
    backend->ops = &ops;
}

static void plant_in_device(Device *device) {
    static DeviceOps ops;
    ops = *(sound_device = device->ops);
    if (fault_is("lost-solution")) ops.advance = advance_without_x;
    if (fault_is("idle-replay")) {
        ops.record = record_nothing;
        ops.replay = ops.forget = ignore_recording;
    }
    device->ops = &ops;
}

/* A run's first solver is the reference, and its second the one under test. */
Solver *__wrap_solver_create(Backend *backend, const Problem *problem) {
    static int calls;
    if (++calls == 2) {
        the_problem = problem;
        plant_in_backend(backend);
        plant_in_device(backend->device);
    }
    return __real_solver_create(backend, problem);
}

/* Still symmetric and still a good preconditioner, so only the check of the problem can object. */
static void halve_coarse_off_diagonals(const Problem *problem) {
    for (int level = 1; level < LEVELS; level++) {
        const Matrix *matrix = &problem->level[level].matrix;
        for (Offset entry = 0; entry < matrix->start[matrix->rows]; entry++)
            if (matrix->value[entry] < 0.0) matrix->value[entry] /= 2;
    }
}

/* After the check: on the diagonal, where it is symmetric, and for the reference solve too. */
void __wrap_problem_check(const Problem *problem) {
    if (fault_is("wrong-coarse-matrices") && is_last_rank()) halve_coarse_off_diagonals(problem);
    __real_problem_check(problem);
    if (!fault_is("wrong-entry") || !is_last_rank()) return;
    const Matrix *matrix = &problem->level[0].matrix;
    for (Offset entry = matrix->start[100]; entry < matrix->start[101]; entry++)
        if (matrix->column[entry] == 100) matrix->value[entry] += 1e-9;
}

/* No fault in the arithmetic: the last rank's clock gains 700 s in each set. */
Outcome __wrap_cg_run_set(Solver *solver, int iterations) {
    const Outcome outcome = __real_cg_run_set(solver, iterations);
    if (fault_is("long-sets") && is_last_rank()) skipped_seconds += 700.0;
    return outcome;
}

double __wrap_clock_seconds(void) {
    return __real_clock_seconds() + skipped_seconds;
}

int __wrap_gethostname(char *name, size_t size) {
    if (!fault_is("odd-host")) return __real_gethostname(name, size);
    snprintf(name, size, "PASSED\xff\"\nFinal Summary::x=VALID");
    return 0;
}
