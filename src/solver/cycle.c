/* The preconditioner: one multigrid V-cycle. */
#include "solver/state.h"

#include "machine/ranks.h"

#include <math.h>

/* The coarser level's r = r - A z at the injected rows. */
static void restrict_residual(Solver *solver, int level, const double *r, double *z) {
    const Grid *grid = &solver->grid[level];
    double *coarse_r = solver->grid[level + 1].r;
    halo_begin(solver, level, z);
    solver->backend->ops->restrict_residual(solver->backend, level, r, z, coarse_r);
    if (!halo_end(solver, level)) return;
    solver->device->ops->transfer(solver->device, (Transfer){.count = grid->halo->injected_count,
                                                             .source = grid->terms,
                                                             .from = grid->injected_surface,
                                                             .target = coarse_r,
                                                             .to = grid->injected_coarse,
                                                             .update = SUBTRACT});
}

/* The halo is frozen through both sweeps, so they solve the local rows for r - E z. That differs
 * from r on the surface alone, so it is formed in place and then undone. */
static void postsmooth(Solver *solver, int level, double *r, double *z, double *sum) {
    const Grid *grid = &solver->grid[level];
    halo_begin(solver, level, z);
    const bool coupled = halo_end(solver, level);
    if (coupled) {
        surface_save(solver, level, r);
        surface_update(solver, level, r, SUBTRACT, grid->terms);
    }
    solver->backend->ops->postsmooth(solver->backend, level, r, z, sum);
    if (coupled) {
        surface_update(solver, level, r, ASSIGN, grid->saved);
        if (sum) surface_add_dot(solver, level, z, sum);
    }
}

static void cycle(Solver *solver, int level, double *r, double *z, double *sum) {
    Backend *backend = solver->backend;
    Device *device = solver->device;
    backend->ops->presmooth(backend, level, r, z);
    if (level < LEVELS - 1) {
        const Grid *coarse = &solver->grid[level + 1];
        restrict_residual(solver, level, r, z);
        device->ops->stamp(device, ACCOUNT_CYCLE + level);
        cycle(solver, level + 1, coarse->r, coarse->z, NULL);
        backend->ops->prolong(backend, level, coarse->z, z);
        postsmooth(solver, level, r, z, sum);
    }
    device->ops->stamp(device, ACCOUNT_CYCLE + level);
}

void apply_preconditioner(Solver *solver, double *r, double *z, double *sum) {
    double *fused = uses(solver->backend->techniques, TECHNIQUE_FUSED_DOTS) ? sum : NULL;
    cycle(solver, 0, r, z, fused);
    if (sum && !fused) local_dot(solver, r, z, sum);
}

void solver_precondition(Solver *solver, double *r, double *z) {
    apply_preconditioner(solver, r, z, NULL);
}

static double local_square(Solver *solver, int level, const double *x) {
    Device *device = solver->device;
    double *sum = solver->scalars + SCRATCH, square = 0.0;
    device->ops->dot(device, solver->backend->layout[level].length, x, x, ASSIGN, sum);
    device->ops->read(device, &square, sum, sizeof square);
    return square;
}

bool solver_uses_every_level(Solver *solver, double *r) {
    Backend *backend = solver->backend;
    Device *device = solver->device;
    const Grid *grid = solver->grid;
    for (int level = 1; level < LEVELS; level++) {
        device->ops->zero(device, backend->layout[level].length, grid[level].r);
        device->ops->zero(device, backend->layout[level].length, grid[level].z);
    }
    solver_precondition(solver, r, grid[0].z);
    bool used = true;
    for (int level = 1; level < LEVELS; level++) {
        /* Prolonging onto zeros copies the correction, so it must keep the norm. */
        const double sent = local_square(solver, level, grid[level].z);
        device->ops->zero(device, backend->layout[level - 1].length, grid[level - 1].z);
        backend->ops->prolong(backend, level - 1, grid[level].z, grid[level - 1].z);
        const double arrived = local_square(solver, level - 1, grid[level - 1].z);
        used = used && sent > 0.0 && fabs(arrived - sent) <= 1e-6 * sent;
    }
    return ranks_total(!used) == 0;
}
