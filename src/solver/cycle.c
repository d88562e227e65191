/* The preconditioner: one multigrid V-cycle. */
#include "solver/state.h"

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
    if (level < solver->levels - 1) {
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
    /* The post-smoother forms the sum, and a lone level has none. */
    double *fused = solver->levels > 1 ? fused_sum(solver, sum) : NULL;
    cycle(solver, 0, r, z, fused);
    if (sum && !fused) local_dot(solver, r, z, sum);
}

void solver_precondition(Solver *solver, double *r, double *z) {
    apply_preconditioner(solver, r, z, NULL);
}
