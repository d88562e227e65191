#include "problem/problem.h"

#include "base/memory.h"
#include "device/device.h"
#include "machine/ranks.h"

void level_allocate_matrix(Device *device, Level *level, Offset entries) {
    Matrix *matrix = &level->matrix;
    matrix->start = device->ops->allocate(device, (size_t)matrix->rows + 1, sizeof(Offset));
    matrix->column = device->ops->allocate(device, entries, sizeof(Row));
    matrix->value = device->ops->allocate(device, entries, sizeof(double));
}

double level_matrix_footprint(double rows, double entries) {
    return rows * sizeof(Offset) + entries * (sizeof(Row) + sizeof(double));
}

double footprint_rows(const Box *box, int level) {
    return box->rows >> 3 * level;
}

double footprint_nonzeros(const Box *box, int level) {
    double nonzeros = 1.0;
    for (int axis = 0; axis < 3; axis++)
        nonzeros *= 3.0 * (box->size[axis] >> level) - !box_reaches(box, axis, -1) -
                    !box_reaches(box, axis, box->size[axis]);
    return nonzeros;
}

double footprint_of_matrices(const Box *box, int first_level) {
    double bytes = 0.0;
    for (int level = first_level; level < LEVELS; level++) {
        const double rows = footprint_rows(box, level);
        const double injection = level > 0 ? rows * sizeof(Row) : 0.0;
        bytes += level_matrix_footprint(rows, footprint_nonzeros(box, level)) + injection;
    }
    return bytes;
}

Problem *problem_create_for_rank(Device *device, const Domain *domain, int rank, Stencil stencil,
                                 bool with_matrices) {
    Problem *problem = memory_allocate(1, sizeof *problem);
    *problem = (Problem){
        .device = device, .stencil = stencil, .levels = LEVELS, .domain = *domain, .rank = rank};
    for (int level = 0; level < LEVELS; level++) {
        const Box box = box_of_rank(domain, rank, level);
        Level *target = &problem->level[level];
        *target = (Level){.box = box, .matrix.rows = box.rows};
        const Offset entries = stencil_row_start(&box, (Point){0, 0, box.size[2]});
        if (with_matrices) level_allocate_matrix(device, target, entries);
        if (level > 0) target->injected = device->ops->allocate(device, box.rows, sizeof(Row));
    }
    problem->rhs = device->ops->allocate(device, problem->level[0].box.rows, sizeof(double));
    device->ops->generate(device, problem);
    /* Without matrices, the injections served only to plan the halos. */
    for (int level = 0; level < LEVELS && !with_matrices; level++)
        problem_release_matrix(problem, level);
    device->ops->finish(device);
    return problem;
}

Problem *problem_create(Device *device, const Domain *domain, Stencil stencil, bool with_matrices) {
    return problem_create_for_rank(device, domain, ranks_self(), stencil, with_matrices);
}

void problem_release_matrix(Problem *problem, int level) {
    Device *device = problem->device;
    Matrix *matrix = &problem->level[level].matrix;
    device->ops->release(device, matrix->start);
    device->ops->release(device, matrix->column);
    device->ops->release(device, matrix->value);
    device->ops->release(device, problem->level[level].injected);
    *matrix = (Matrix){.rows = matrix->rows};
    problem->level[level].injected = NULL;
}

void problem_destroy(Problem *problem) {
    for (int level = 0; level < LEVELS; level++) {
        problem_release_matrix(problem, level);
        halo_destroy(&problem->level[level].halo);
    }
    problem->device->ops->release(problem->device, problem->rhs);
    memory_release(problem);
}
