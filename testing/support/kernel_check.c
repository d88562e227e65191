#include "kernel_check.h"

#include "base/memory.h"
#include "random.h"
#include "sweep_order.h"

#include <math.h>
#include <string.h>

/* The same vector twice: for the plain loops in natural order, and for the back end. */
typedef struct {
    int level;
    double *natural, *device;
} Pair;

typedef struct {
    Device *device;
    Backend *backend;
    Problem host;
    Row *position[LEVELS], *order[LEVELS];
    const double *diagonal; /* Level 0's stand-in, if there is one. */
    double *sum;            /* In the device's memory; NULL without fused dot products. */
    uint64_t seed;
    double worst;
    uint64_t fingerprint;
} Check;

static Row rows_of(const Check *check, int level) {
    return check->host.level[level].matrix.rows;
}

static size_t bytes_of(const Check *check, int level) {
    return (size_t)check->backend->layout[level].length * sizeof(double);
}

static void note_error(Check *check, double error) {
    check->worst = isnan(error) ? INFINITY : fmax(check->worst, error);
}

/* Entries within 1 of `middle`. */
static Pair random_pair(Check *check, int level, double middle) {
    Device *device = check->device;
    const size_t bytes = bytes_of(check, level);
    const size_t halo_bytes = check->host.level[level].halo.count * sizeof(double);
    const Pair pair = {level, memory_allocate(rows_of(check, level), sizeof(double)),
                       device->ops->allocate(device, bytes + halo_bytes, 1)};
    double *placed = memory_allocate(bytes, 1);
    for (Row row = 0; row < rows_of(check, level); row++)
        placed[check->position[level][row]] = pair.natural[row] =
            middle + random_signed(&check->seed);
    device->ops->write(device, pair.device, placed, bytes);
    memory_release(placed);
    return pair;
}

static void release_pair(Check *check, Pair pair) {
    memory_release(pair.natural);
    check->device->ops->release(check->device, pair.device);
}

static void compare(Check *check, Pair pair) {
    double *placed = memory_allocate(bytes_of(check, pair.level), 1), size = 0.0;
    check->device->ops->read(check->device, placed, pair.device, memory_bytes(placed));
    for (Row row = 0; row < rows_of(check, pair.level); row++)
        size = fmax(size, fabs(pair.natural[row]));
    for (Row row = 0; row < rows_of(check, pair.level); row++) {
        double *found = &placed[check->position[pair.level][row]];
        note_error(check, fabs(*found - pair.natural[row]) / size);
        uint64_t bits;
        memcpy(&bits, found, sizeof bits);
        check->fingerprint = (check->fingerprint ^ bits) * UINT64_C(0x100000001b3) + 1;
        *found = 0.0;
    }
    for (Row at = 0; at < check->backend->layout[pair.level].length; at++)
        if (placed[at] != 0.0) note_error(check, INFINITY);
    memory_release(placed);
}

static void compare_dot(Check *check, Pair x, Pair y) {
    if (!check->sum) return;
    double found = 0.0, expected = 0.0, size = 0.0;
    check->device->ops->read(check->device, &found, check->sum, sizeof found);
    for (Row row = 0; row < rows_of(check, x.level); row++) {
        expected += x.natural[row] * y.natural[row];
        size += fabs(x.natural[row] * y.natural[row]);
    }
    note_error(check, fabs(found - expected) / size);
}

/* A row of L + D + U times x. */
static double row_product(const Check *check, Pair x, Row row, double *diagonal) {
    const Matrix *matrix = &check->host.level[x.level].matrix;
    double product = 0.0;
    for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
        const Row column = matrix->column[entry];
        double value = matrix->value[entry];
        if (column == row && x.level == 0 && check->diagonal) value = check->diagonal[row];
        if (column == row && diagonal) *diagonal = value;
        if (column < matrix->rows) product += value * x.natural[column];
    }
    return product;
}

static void plain_sweep(const Check *check, Pair r, Pair x) {
    const Row rows = rows_of(check, x.level);
    for (Row turn = 0; turn < 2 * rows; turn++) {
        const Row row = check->order[x.level][turn < rows ? turn : 2 * rows - 1 - turn];
        double diagonal = NAN;
        const double product = row_product(check, x, row, &diagonal);
        x.natural[row] += (r.natural[row] - product) / diagonal;
    }
}

static void check_multiply(Check *check) {
    const Pair x = random_pair(check, 0, 0.0), y = random_pair(check, 0, 0.0);
    check->backend->ops->multiply(check->backend, x.device, y.device, check->sum);
    for (Row row = 0; row < rows_of(check, 0); row++)
        y.natural[row] = row_product(check, x, row, NULL);
    compare(check, y);
    compare_dot(check, x, y);
    release_pair(check, x);
    release_pair(check, y);
}

static void check_coupling(Check *check, int level) {
    Device *device = check->device;
    const Halo *halo = &check->host.level[level].halo;
    const Matrix *matrix = &check->host.level[level].matrix;
    if (!check->backend->ops->couple || halo->count == 0) return;
    double *values = memory_allocate(halo->count, sizeof(double));
    double *terms = memory_allocate(halo->surface_count + VECTOR_GRAIN, sizeof(double));
    for (Row column = 0; column < halo->count; column++)
        values[column] = random_signed(&check->seed);
    double *device_values = device->ops->allocate(device, memory_bytes(values), 1);
    double *device_terms = device->ops->allocate(device, memory_bytes(terms), 1);
    device->ops->write(device, device_values, values, memory_bytes(values));
    check->backend->ops->couple(check->backend, level, device_values, device_terms);
    device->ops->read(device, terms, device_terms, memory_bytes(terms));
    for (Row k = 0; k < halo->surface_count; k++) {
        const Row row = halo->surface[k];
        for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            if (matrix->column[entry] >= matrix->rows)
                terms[k] -= matrix->value[entry] * values[matrix->column[entry] - matrix->rows];
        note_error(check, fabs(terms[k]));
    }
    device->ops->release(device, device_values);
    device->ops->release(device, device_terms);
    memory_release(values);
    memory_release(terms);
}

/* Restricts, then prolongs a random correction. */
static void check_transfers(Check *check, Pair r, Pair x) {
    Backend *backend = check->backend;
    const int level = x.level;
    const Row *injected = check->host.level[level + 1].injected;
    const Pair coarse_r = random_pair(check, level + 1, 0.0);
    const Pair coarse_x = random_pair(check, level + 1, 0.0);
    backend->ops->restrict_residual(backend, level, r.device, x.device, coarse_r.device);
    backend->ops->prolong(backend, level, coarse_x.device, x.device);
    for (Row row = 0; row < rows_of(check, level + 1); row++)
        coarse_r.natural[row] =
            r.natural[injected[row]] - row_product(check, x, injected[row], NULL);
    for (Row row = 0; row < rows_of(check, level + 1); row++)
        x.natural[injected[row]] += coarse_x.natural[row];
    compare(check, coarse_r);
    compare(check, x);
    release_pair(check, coarse_r);
    release_pair(check, coarse_x);
}

static void check_level(Check *check, int level) {
    Backend *backend = check->backend;
    const Pair r = random_pair(check, level, 0.0), x = random_pair(check, level, 0.0);
    backend->ops->presmooth(backend, level, r.device, x.device);
    for (Row row = 0; row < rows_of(check, level); row++) x.natural[row] = 0.0;
    plain_sweep(check, r, x);
    compare(check, x);
    if (level < LEVELS - 1) {
        check_transfers(check, r, x);
        backend->ops->postsmooth(backend, level, r.device, x.device, level ? NULL : check->sum);
        plain_sweep(check, r, x);
        compare(check, x);
        if (level == 0) compare_dot(check, r, x);
        check_coupling(check, level);
    }
    compare(check, r);
    release_pair(check, r);
    release_pair(check, x);
}

static void check_operations(Check *check) {
    const Pair diagonal = random_pair(check, 0, 30.0);
    check->diagonal = diagonal.natural;
    check->backend->ops->use_diagonal(check->backend, diagonal.device);
    check_multiply(check);
    check_level(check, 0);
    check->backend->ops->use_diagonal(check->backend, NULL);
    check->diagonal = NULL;
    release_pair(check, diagonal);

    check_multiply(check);
    for (int level = 0; level < LEVELS; level++) check_level(check, level);
}

KernelFindings kernel_check(Device *device, Method method, TestProblem problem) {
    Check check = {.device = device, .host = test_problem_create(problem), .seed = ~problem.seed};
    Problem *sent =
        test_problem_send(&check.host, device, KERNEL_SET[method.kernels].storage != STORAGE_NONE);
    Backend *backend = check.backend = device->ops->create_backend(device, sent, &method);
    if (uses(backend->techniques, TECHNIQUE_FUSED_DOTS))
        check.sum = device->ops->allocate(device, 1, sizeof(double));
    for (int level = 0; level < LEVELS; level++) {
        Row *position = check.position[level] =
            memory_allocate(rows_of(&check, level), sizeof(Row));
        device->ops->read(device, position, backend->layout[level].position,
                          memory_bytes(position));
        check.order[level] = sweep_order(backend, method, problem, &check.host, level, position);
    }
    check_operations(&check);
    const bool tiles = strstr(backend->layout[0].detail, "tiles");
    for (int level = 0; level < LEVELS; level++) {
        memory_release(check.position[level]);
        memory_release(check.order[level]);
    }
    device->ops->release(device, check.sum);
    backend->ops->destroy(backend);
    problem_destroy(sent);
    test_problem_destroy(&check.host);
    return (KernelFindings){check.worst, check.fingerprint, tiles};
}

double kernel_error(Device *device, Method method, TestProblem problem) {
    return kernel_check(device, method, problem).error;
}
