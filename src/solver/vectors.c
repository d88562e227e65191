/* CG's steps on vectors and scalars, each booked to its account. */
#include "solver/state.h"

void update_x_and_p(Solver *solver, Ratio alpha, Ratio beta, const double *z) {
    Device *device = solver->device;
    device->ops->advance(device, solver->length, alpha, solver->x, beta, z, solver->p);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
}

void update_r(Solver *solver, const double *from, Ratio alpha, double *sum) {
    Device *device = solver->device;
    double *r = solver->grid[0].r, *fused = fused_sum(solver, sum);
    device->ops->subtract(device, solver->length, from, alpha, solver->q, r, fused);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
    if (!fused) local_dot(solver, r, r, sum);
}

void copy_values(Solver *solver, Row count, const double *source, double *target) {
    solver->device->ops->transfer(solver->device,
                                  (Transfer){.count = count, .source = source, .target = target});
}

double *fused_sum(const Solver *solver, double *sum) {
    return uses(solver->backend->techniques, TECHNIQUE_FUSED_DOTS) ? sum : NULL;
}

void local_dot(Solver *solver, const double *x, const double *y, double *sum) {
    solver->device->ops->dot(solver->device, solver->length, x, y, ASSIGN, sum);
    solver->device->ops->stamp(solver->device, ACCOUNT_DOT);
}

void sum_over_ranks(Solver *solver, double *scalar) {
    solver->device->ops->reduce(solver->device, scalar, 1);
    solver->device->ops->stamp(solver->device, ACCOUNT_REDUCE);
}

void form_norm(Solver *solver, const double *square) {
    solver->device->ops->reduce_norm(solver->device, square, solver->scalars + NORM);
    solver->device->ops->stamp(solver->device, ACCOUNT_REDUCE);
}

double read_scalar(Solver *solver, const double *scalar) {
    double value = 0.0;
    solver->device->ops->read(solver->device, &value, scalar, sizeof value);
    return value;
}

double solver_dot(Solver *solver, const double *x, const double *y) {
    double *sum = solver->scalars + SCRATCH;
    local_dot(solver, x, y, sum);
    sum_over_ranks(solver, sum);
    return read_scalar(solver, sum);
}
