/* The distributed operator: a back end's local kernels, and the halo's terms around them. */
#include "solver/state.h"

void halo_begin(Solver *solver, int level, double *x) {
    const Grid *grid = &solver->grid[level];
    if (!grid->mailbox) return;
    Device *device = solver->device;
    device->ops->send(grid->mailbox, x, grid->sent);
    if (solver->backend->ops->couple) return;
    device->ops->transfer(device, (Transfer){.count = grid->halo->count,
                                             .source = device->ops->receive(grid->mailbox),
                                             .target = x + solver->backend->layout[level].length});
}

bool halo_end(Solver *solver, int level) {
    const Grid *grid = &solver->grid[level];
    Backend *backend = solver->backend;
    if (!grid->mailbox || !backend->ops->couple) return false;
    backend->ops->couple(backend, level, solver->device->ops->receive(grid->mailbox), grid->terms);
    return true;
}

void surface_update(Solver *solver, int level, double *target, Update update,
                    const double *values) {
    const Grid *grid = &solver->grid[level];
    solver->device->ops->transfer(solver->device, (Transfer){.count = grid->halo->surface_count,
                                                             .source = values,
                                                             .target = target,
                                                             .to = grid->surface,
                                                             .update = update});
}

void surface_save(Solver *solver, int level, const double *source) {
    const Grid *grid = &solver->grid[level];
    solver->device->ops->transfer(solver->device, (Transfer){.count = grid->halo->surface_count,
                                                             .source = source,
                                                             .from = grid->surface,
                                                             .target = grid->saved});
}

void surface_add_dot(Solver *solver, int level, const double *x, double *sum) {
    const Grid *grid = &solver->grid[level];
    surface_save(solver, level, x);
    solver->device->ops->dot(solver->device, grid->halo->surface_count, grid->terms, grid->saved,
                             ADD, sum);
}

void apply_operator(Solver *solver, double *x, double *y, double *sum) {
    Backend *backend = solver->backend;
    double *fused = fused_sum(solver, sum);
    halo_begin(solver, 0, x);
    backend->ops->multiply(backend, x, y, fused);
    if (halo_end(solver, 0)) {
        surface_update(solver, 0, y, ADD, solver->grid[0].terms);
        if (fused) surface_add_dot(solver, 0, x, fused);
    }
    solver->device->ops->stamp(solver->device, ACCOUNT_SPMV);
    if (sum && !fused) local_dot(solver, x, y, sum);
}

void solver_multiply(Solver *solver, double *x, double *y) {
    apply_operator(solver, x, y, NULL);
}
