/* Two things differ from the textbook's order, and neither changes the arithmetic. The update of x
 * waits for the next update of p, which saves a pass over p. And each iteration's r.r is summed
 * over the ranks with the next one's r.z, which leaves two reductions an iteration. */
#include "solver/cg.h"

#include "solver/state.h"

#include <math.h>

/* Reordering additions must not cost an iteration. */
static const double TOLERANCE_SLACK = 1.0 + 1e-6;

static Ratio ratio(const Solver *solver, Scalar numerator, Scalar denominator) {
    return (Ratio){solver->scalars + numerator, solver->scalars + denominator};
}

static void reduce(Solver *solver, Scalar first, int count) {
    solver->device->ops->reduce(solver->device, solver->scalars + first, count);
    solver->device->ops->stamp(solver->device, ACCOUNT_REDUCE);
}

/* r = from - alpha q, and this rank's r.r. */
static void update_residual(Solver *solver, const double *from, Ratio alpha) {
    Device *device = solver->device;
    double *r = solver->grid[0].r, *square = solver->scalars + RR;
    const bool fused = uses(solver->backend->techniques, TECHNIQUE_FUSED_DOTS);
    device->ops->subtract(device, solver->length, from, alpha, solver->q, r, fused ? square : NULL);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
    if (!fused) local_dot(solver, r, r, square);
}

/* The previous iteration's x += alpha p; then, unless z is NULL, p = z + beta p. */
static void advance(Solver *solver, const double *z) {
    Device *device = solver->device;
    device->ops->advance(device, solver->length, ratio(solver, PREVIOUS_RZ, PQ), solver->x,
                         ratio(solver, RZ, PREVIOUS_RZ), z, solver->p);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
}

static void iterate(Solver *solver, bool preconditioned) {
    double *r = solver->grid[0].r, *z = preconditioned ? solver->grid[0].z : r;
    double *scalars = solver->scalars;
    if (preconditioned)
        apply_preconditioner(solver, r, z, scalars + RZ); /* z = MG(r), and r.z */
    else
        local_dot(solver, r, z, scalars + RZ);
    reduce(solver, RZ, 2);
    advance(solver, z);                                         /* p = z + (rz / previous rz) p */
    apply_operator(solver, solver->p, solver->q, scalars + PQ); /* q = A p, and p.q */
    reduce(solver, PQ, 1);
    update_residual(solver, r, ratio(solver, RZ, PQ)); /* r -= (rz / pq) q, and r.r */
    solver->device->ops->transfer(
        solver->device,
        (Transfer){.count = 1, .source = scalars + RZ, .target = scalars + PREVIOUS_RZ});
}

void cg_iterate(void *solver) {
    iterate(solver, true);
}

/* r = b - A x; returns |r|. */
static double form_residual(Solver *solver, const double *b) {
    apply_operator(solver, solver->x, solver->q, NULL);
    update_residual(solver, b, ratio(solver, ONE, ONE));
    return sqrt(global_sum(solver, RR));
}

/* With p = 0 and these scalars, the first iteration is like any other. */
static double start(Solver *solver, const double *b) {
    Device *device = solver->device;
    const double scalars[SCALARS] = {[PREVIOUS_RZ] = 1.0, [PQ] = 1.0, [ONE] = 1.0};
    device->ops->stamp(device, ACCOUNT_IDLE);
    device->ops->write(device, solver->scalars, scalars, sizeof scalars);
    device->ops->zero(device, solver->length, solver->x);
    device->ops->zero(device, solver->length, solver->p);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
    return form_residual(solver, b);
}

Outcome cg_solve(Solver *solver, Goal goal) {
    Outcome outcome = {.initial_norm = start(solver, goal.rhs), .scaled_residual = 1.0};
    while (outcome.iterations < goal.max_iterations &&
           (!outcome.reached || outcome.iterations < goal.min_iterations)) {
        iterate(solver, goal.preconditioned);
        outcome.scaled_residual = sqrt(global_sum(solver, RR)) / outcome.initial_norm;
        if (goal.history) goal.history[outcome.iterations] = outcome.scaled_residual;
        outcome.iterations++;
        if (!isfinite(outcome.scaled_residual)) {
            outcome.reached = false;
            break;
        }
        if (outcome.scaled_residual <= goal.tolerance * TOLERANCE_SLACK) outcome.reached = true;
    }
    advance(solver, NULL);
    return outcome;
}

Outcome cg_run_set(Solver *solver, int iterations) {
    Outcome outcome = {.iterations = iterations, .initial_norm = start(solver, solver->b)};
    for (int iteration = 0; iteration < iterations; iteration++) {
        if (solver->iteration)
            solver->device->ops->replay(solver->device, solver->iteration);
        else
            cg_iterate(solver);
    }
    advance(solver, NULL);
    outcome.scaled_residual = sqrt(global_sum(solver, RR)) / outcome.initial_norm;
    return outcome;
}

double cg_true_residual(Solver *solver) {
    return form_residual(solver, solver->b);
}
