/* Preconditioned conjugate gradients. One thing differs from the textbook's order, and it changes
 * no arithmetic: x += alpha p waits for the next update of p, which saves a pass over p. */
#include "solver/cg.h"

#include "solver/state.h"

#include <math.h>

/* Reordering additions must not cost an iteration. */
static const double TOLERANCE_SLACK = 1.0 + 1e-6;

/* One iteration, with its three global sums. The scalars stay on the device. */
static void iterate(Solver *solver, bool preconditioned) {
    double *r = solver->grid[0].r, *z = preconditioned ? solver->grid[0].z : r;
    double *p = solver->p, *q = solver->q;
    double *rz = solver->scalars + RZ, *previous_rz = solver->scalars + PREVIOUS_RZ;
    double *pq = solver->scalars + PQ, *rr = solver->scalars + RR;
    const Ratio alpha = {rz, pq}, beta = {rz, previous_rz}, previous_alpha = {previous_rz, pq};

    if (preconditioned)
        apply_preconditioner(solver, r, z, rz); /* z = MG(r) */
    else
        local_dot(solver, r, z, rz);
    sum_over_ranks(solver, rz);                      /* rz = r.z */
    update_x_and_p(solver, previous_alpha, beta, z); /* x += previous_alpha p;  p = z + beta p */
    apply_operator(solver, p, q, pq);                /* q = A p */
    sum_over_ranks(solver, pq);                      /* pq = p.q */
    update_r(solver, r, alpha, rr);                  /* r -= alpha q */
    copy_values(solver, 1, rz, previous_rz);
    form_norm(solver, rr); /* |r| */
}

static double residual_norm(Solver *solver) {
    return read_scalar(solver, solver->scalars + NORM);
}

/* r = b - A x; returns |r|. */
static double form_residual(Solver *solver, const double *b) {
    double *rr = solver->scalars + RR, *one = solver->scalars + ONE;
    apply_operator(solver, solver->x, solver->q, NULL);
    update_r(solver, b, (Ratio){one, one}, rr);
    form_norm(solver, rr);
    return residual_norm(solver);
}

/* With p = 0 and these scalars, the first iteration is like any other. Returns |r|. */
static double start(Solver *solver, const Goal *goal) {
    Device *device = solver->device;
    const double scalars[SCALARS] = {[PREVIOUS_RZ] = 1.0, [PQ] = 1.0, [ONE] = 1.0};
    device->ops->stamp(device, ACCOUNT_IDLE);
    device->ops->write(device, solver->scalars, scalars, sizeof scalars);
    if (goal->guess)
        copy_values(solver, solver->length, goal->guess, solver->x);
    else
        device->ops->zero(device, solver->length, solver->x);
    device->ops->zero(device, solver->length, solver->p);
    device->ops->stamp(device, ACCOUNT_WAXPBY);
    return form_residual(solver, goal->rhs);
}

/* The last iteration's x += alpha p. */
static void finish(Solver *solver) {
    const Ratio alpha = {solver->scalars + RZ, solver->scalars + PQ};
    update_x_and_p(solver, alpha, alpha, NULL);
}

Outcome cg_solve(Solver *solver, Goal goal) {
    Outcome outcome = {.initial_norm = start(solver, &goal), .scaled_residual = 1.0};
    if (outcome.initial_norm == 0.0) return (Outcome){.reached = true};
    while (outcome.iterations < goal.max_iterations &&
           (!outcome.reached || outcome.iterations < goal.min_iterations)) {
        iterate(solver, goal.preconditioned);
        outcome.scaled_residual = residual_norm(solver) / outcome.initial_norm;
        if (goal.history) goal.history[outcome.iterations] = outcome.scaled_residual;
        outcome.iterations++;
        if (!isfinite(outcome.scaled_residual)) {
            outcome.reached = false;
            break;
        }
        if (outcome.scaled_residual <= goal.tolerance * TOLERANCE_SLACK) outcome.reached = true;
    }
    finish(solver);
    return outcome;
}

/* Each iteration forms |r| here too. No decision hangs on it, so the host fetches only the last. */
Outcome cg_run_set(Solver *solver, int iterations) {
    const double initial_norm = start(solver, &(Goal){.rhs = solver->b});
    for (int iteration = 0; iteration < iterations; iteration++) {
        if (solver->iteration)
            solver->device->ops->replay(solver->device, solver->iteration);
        else
            cg_iterate(solver);
    }
    finish(solver);
    return (Outcome){.iterations = iterations,
                     .initial_norm = initial_norm,
                     .scaled_residual = residual_norm(solver) / initial_norm};
}

void cg_iterate(void *solver) {
    iterate(solver, true);
}

const double *cg_solution(const Solver *solver) {
    return solver->x;
}

double cg_true_residual(Solver *solver) {
    return form_residual(solver, solver->b);
}
