#include "problem/problem.h"

#include "base/memory.h"
#include "device/device.h"
#include "machine/ranks.h"

static void allocate_matrix(Device *device, Level *level, bool is_coarse) {
    const Box *box = &level->box;
    const size_t entries = (size_t)stencil_row_start(box, (Point){0, 0, box->size[2]});
    level->matrix.start = device->ops->allocate(device, (size_t)box->rows + 1, sizeof(Offset));
    level->matrix.column = device->ops->allocate(device, entries, sizeof(Row));
    level->matrix.value = device->ops->allocate(device, entries, sizeof(double));
    if (is_coarse) level->injected = device->ops->allocate(device, box->rows, sizeof(Row));
}

Problem *problem_create(Device *device, const Domain *domain, Stencil stencil, bool with_matrices) {
    Problem *problem = memory_allocate(1, sizeof *problem);
    problem->device = device;
    problem->stencil = stencil;
    problem->levels = LEVELS;
    for (int depth = 0; depth < LEVELS; depth++) {
        Level *level = &problem->level[depth];
        level->box = box_of_rank(domain, ranks_self(), depth);
        level->halo = halo_create(&level->box);
        level->matrix.rows = level->box.rows;
        if (with_matrices) allocate_matrix(device, level, depth > 0);
    }
    problem->rhs = device->ops->allocate(device, problem->level[0].box.rows, sizeof(double));
    device->ops->generate(device, problem);
    device->ops->finish(device);
    return problem;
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
