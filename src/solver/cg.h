/* Conjugate gradients. Collective. Time is booked to the device's accounts. */
#pragma once

#include "solver/solver.h"

typedef struct {
    const double *rhs;
    bool preconditioned;
    double tolerance;   /* On the scaled residual, with a relative slack of 1e-6. */
    int min_iterations; /* Carry on to here even after reaching the tolerance. */
    int max_iterations;
    double *history;     /* If not NULL, host room for the scaled residual after each iteration. */
    const double *guess; /* The x to start from; NULL for 0. */
} Goal;

typedef struct {
    int iterations;
    bool reached; /* The tolerance was met at some iteration. A NaN never meets it. */
    double initial_norm;
    double scaled_residual; /* After the last iteration. */
} Outcome;

/* Stops early, without `reached`, if the residual stops being finite. */
Outcome cg_solve(Solver *solver, Goal goal);

/* One timed set: exactly this many preconditioned iterations on the problem's right-hand side
 * from x = 0. They are those of cg_solve(). Returns when the device has finished. */
Outcome cg_run_set(Solver *solver, int iterations);

/* The x of the latest solve. */
const double *cg_solution(const Solver *solver);

/* |b - A x| for the problem's right-hand side and the x of the latest solve. */
double cg_true_residual(Solver *solver);
