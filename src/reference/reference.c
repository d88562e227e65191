#include "reference/reference.h"

#include "base/memory.h"
#include "machine/threads.h"
#include "problem/wavefront.h"
#include "solver/footprint.h"

#include <stdio.h>

typedef struct {
    Backend base;
    const Problem *problem;
    SweepMode mode;
    const double *diagonal; /* If not NULL, it stands in for level 0's. */
    double *product[LEVELS];
    Progress *progress;
} Reference;

/* One kernel's operands. */
typedef struct {
    const Reference *reference;
    int level;
    const double *in;
    double *out;
} Operands;

typedef struct {
    double diagonal, others; /* A row's diagonal, and the rest of its product with x. */
} RowProduct;

static RowProduct sum_entries(Row row, const Row *column, const double *value, Offset count,
                              const double *x) {
    RowProduct product = {0.0, 0.0};
    for (Offset entry = 0; entry < count; entry++) {
        if (column[entry] == row)
            product.diagonal = value[entry];
        else
            product.others += value[entry] * x[column[entry]];
    }
    return product;
}

static RowProduct row_product(const Operands *operands, Row row, const double *x) {
    const Problem *problem = operands->reference->problem;
    const Level *level = &problem->level[operands->level];
    const Matrix *matrix = &level->matrix;
    RowProduct product;
    if (matrix->start) {
        const Offset start = matrix->start[row];
        product = sum_entries(row, matrix->column + start, matrix->value + start,
                              matrix->start[row + 1] - start, x);
    } else {
        Row column[DIRECTIONS];
        double value[DIRECTIONS];
        const int count =
            stencil_row(&problem->stencil, &level->box, box_point(&level->box, row), column, value);
        product = sum_entries(row, column, value, count, x);
    }
    if (operands->level == 0 && operands->reference->diagonal)
        product.diagonal = operands->reference->diagonal[row];
    return product;
}

static Row rows_of(const Operands *operands) {
    return operands->reference->base.layout[operands->level].length;
}

static void multiply_rows(void *context, Team team) {
    const Operands *operands = context;
    const Range share = team_share(team, rows_of(operands));
    for (Row row = (Row)share.begin; row < share.end; row++) {
        const RowProduct product = row_product(operands, row, operands->in);
        operands->out[row] = product.diagonal * operands->in[row] + product.others;
    }
}

static void multiply(Backend *backend, const double *x, double *y, double *sum) {
    (void)sum;
    threads_run(multiply_rows, &(Operands){(Reference *)backend, 0, x, y});
}

/* Gauss-Seidel on the rows from `begin` up to `end`, or down from just below `end`. */
static void relax_rows(const Operands *operands, Row begin, Row end, int step) {
    for (Row count = 0; count < end - begin; count++) {
        const Row row = step > 0 ? begin + count : end - 1 - count;
        const RowProduct product = row_product(operands, row, operands->out);
        operands->out[row] = (operands->in[row] - product.others) / product.diagonal;
    }
}

static void relax_lines(void *context, Lines lines) {
    const Operands *operands = context;
    const Box *box = &operands->reference->problem->level[operands->level].box;
    const int begin = lines.step > 0 ? lines.y : lines.end + 1;
    const int end = lines.step > 0 ? lines.end : lines.y + 1;
    relax_rows(operands, box_row(box, (Point){0, begin, lines.z}),
               box_row(box, (Point){0, end, lines.z}), lines.step);
}

static void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    (void)sum;
    const Reference *reference = (Reference *)backend;
    const Box *box = &reference->problem->level[level].box;
    Operands operands = {reference, level, r, x};
    for (int step = +1; step >= -1; step -= 2) {
        if (reference->mode == SWEEP_PIPELINED)
            wavefront_run((Wavefront){box, step, relax_lines, &operands, reference->progress});
        else
            relax_rows(&operands, 0, rows_of(&operands), step);
    }
}

static void presmooth(Backend *backend, int level, const double *r, double *x) {
    const Row halo = ((Reference *)backend)->problem->level[level].halo.count;
    backend->device->ops->zero(backend->device, backend->layout[level].length + halo, x);
    postsmooth(backend, level, r, x, NULL);
}

static Row injected_row(const Operands *operands, Row coarse_row) {
    const Level *fine = &operands->reference->problem->level[operands->level], *coarse = fine + 1;
    if (coarse->injected) return coarse->injected[coarse_row];
    return generate_injected_row(&fine->box, box_point(&coarse->box, coarse_row));
}

static Range coarse_share(const Operands *operands, Team team) {
    return team_share(team, operands->reference->base.layout[operands->level + 1].length);
}

static void restrict_rows(void *context, Team team) {
    const Operands *operands = context;
    const Range share = coarse_share(operands, team);
    for (Row row = (Row)share.begin; row < share.end; row++) {
        const Row fine = injected_row(operands, row);
        operands->out[row] =
            operands->in[fine] - operands->reference->product[operands->level][fine];
    }
}

static void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r) {
    const Reference *reference = (Reference *)backend;
    threads_run(multiply_rows, &(Operands){reference, level, x, reference->product[level]});
    threads_run(restrict_rows, &(Operands){reference, level, r, coarse_r});
}

static void prolong_rows(void *context, Team team) {
    const Operands *operands = context;
    const Range share = coarse_share(operands, team);
    for (Row row = (Row)share.begin; row < share.end; row++)
        operands->out[injected_row(operands, row)] += operands->in[row];
}

static void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    threads_run(prolong_rows, &(Operands){(Reference *)backend, level, coarse_x, x});
}

static void use_diagonal(Backend *backend, const double *diagonal) {
    ((Reference *)backend)->diagonal = diagonal;
}

static void destroy(Backend *backend) {
    Reference *reference = (Reference *)backend;
    for (int level = 0; level < LEVELS; level++) {
        backend->device->ops->release(backend->device, backend->layout[level].position);
        backend->device->ops->release(backend->device, reference->product[level]);
    }
    memory_release(reference->progress);
    memory_release(reference);
}

static void create_level(Reference *reference, int level) {
    Device *device = reference->base.device;
    const Matrix *matrix = &reference->problem->level[level].matrix;
    Layout *layout = &reference->base.layout[level];
    layout->length = matrix->rows;
    layout->position = device->ops->allocate(device, matrix->rows, sizeof(Row));
    for (Row row = 0; row < matrix->rows; row++) layout->position[row] = row;
    layout->smoother = SMOOTHER_LEVEL;
    snprintf(layout->detail, sizeof layout->detail, "natural order, row by row");
    reference->product[level] = device->ops->allocate(device, matrix->rows, sizeof(double));

    const double vector = (double)matrix->rows * sizeof(double);
    const double product =
        2 * vector + (double)(memory_bytes(matrix->start) + memory_bytes(matrix->column) +
                              memory_bytes(matrix->value));
    const double sweep = product + vector;
    layout->cycle_bytes = vector + (level < LEVELS - 1 ? 4 * sweep + product : 2 * sweep);
    if (level == 0) reference->base.multiply_bytes = product;
}

Footprint footprint_of_reference(const Box *box, bool with_matrices) {
    double live = footprint_of_solver(box, 1.0);
    if (with_matrices) live += footprint_of_matrices(box, 0);
    const size_t position = sizeof(Row), product = sizeof(double);
    for (int level = 0; level < LEVELS; level++)
        live += footprint_rows(box, level) * (double)(position + product);
    return (Footprint){.live = live, .peak = live + footprint_of_validation(box, 1.0)};
}

Backend *reference_create(const Problem *problem, SweepMode mode) {
    static const BackendOps OPS = {.multiply = multiply,
                                   .presmooth = presmooth,
                                   .restrict_residual = restrict_residual,
                                   .prolong = prolong,
                                   .postsmooth = postsmooth,
                                   .use_diagonal = use_diagonal,
                                   .destroy = destroy};
    Reference *reference = memory_allocate(1, sizeof *reference);
    reference->base = (Backend){.ops = &OPS,
                                .device = problem->device,
                                .techniques = KERNEL_SET[KERNELS_REFERENCE].techniques};
    reference->problem = problem;
    reference->mode = mode;
    reference->progress = memory_allocate(threads_count(), sizeof(Progress));
    for (int level = 0; level < LEVELS; level++) create_level(reference, level);
    return &reference->base;
}
