/* The distributed operator and its multigrid preconditioner, over any back end.
 * Everything that applies them is collective. */
#pragma once

#include "solver/backend.h"

typedef struct Solver Solver;

/* The last step of the optimisation phase: vectors, halo lists, the right-hand side in the back
 * end's order, and the recorded iteration. Returns when the device has finished. The back end and
 * the problem must outlive the solver. */
Solver *solver_create(Backend *backend, const Problem *problem);
void solver_destroy(Solver *solver);

/* A zeroed vector of level 0. Release it with the device. */
double *solver_allocate(Solver *solver);
/* Copy between a vector and host values in natural order, one for each row. */
void solver_write(Solver *solver, double *vector, const double *natural);
void solver_read(Solver *solver, double *natural, const double *vector);

const double *solver_rhs(const Solver *solver);

/* x.y over all ranks. */
double solver_dot(Solver *solver, const double *x, const double *y);
/* y = A x. */
void solver_multiply(Solver *solver, double *x, double *y);
/* z = MG(r). `r` ends as it began. */
void solver_precondition(Solver *solver, double *r, double *z);

/* Whether a V-cycle on `r` carries a residual down to every level and a correction back up. One
 * that does not is still symmetric and still converges, so no other check would notice. */
bool solver_uses_every_level(Solver *solver, double *r);

/* The bytes that one CG iteration moves on this rank, by account. */
void solver_traffic(const Solver *solver, double bytes[ACCOUNTS]);
