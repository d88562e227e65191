/* Validation's proof that the V-cycle is not cut short. */
#include "solver/state.h"

#include "machine/ranks.h"

#include <math.h>

static double local_square(Solver *solver, int level, const double *x) {
    double *sum = solver->scalars + SCRATCH;
    solver->device->ops->dot(solver->device, solver->backend->layout[level].length, x, x, ASSIGN,
                             sum);
    return read_scalar(solver, sum);
}

bool solver_uses_every_level(Solver *solver, double *r) {
    Backend *backend = solver->backend;
    Device *device = solver->device;
    const Grid *grid = solver->grid;
    for (int level = 1; level < solver->levels; level++) {
        device->ops->zero(device, backend->layout[level].length, grid[level].r);
        device->ops->zero(device, backend->layout[level].length, grid[level].z);
    }
    solver_precondition(solver, r, grid[0].z);
    bool used = true;
    for (int level = 1; level < solver->levels; level++) {
        /* Prolonging onto zeros copies the correction, so it must keep the norm. */
        const double sent = local_square(solver, level, grid[level].z);
        device->ops->zero(device, backend->layout[level - 1].length, grid[level - 1].z);
        backend->ops->prolong(backend, level - 1, grid[level].z, grid[level - 1].z);
        const double arrived = local_square(solver, level - 1, grid[level - 1].z);
        used = used && sent > 0.0 && fabs(arrived - sent) <= 1e-6 * sent;
    }
    return ranks_total(!used) == 0;
}
