/* What the files of solver/ share. */
#pragma once

#include "solver/solver.h"

/* CG's scalars, in the device's memory. */
typedef enum { RZ, PREVIOUS_RZ, PQ, RR, NORM, ONE, SCRATCH, SCALARS } Scalar;

/* One level's vectors, and its Halo's lists as positions, all in the device's memory. */
typedef struct {
    double *r, *z;
    const Halo *halo;
    Mailbox *mailbox; /* NULL where no rank needs a halo, as is all that follows. */
    Row *sent, *surface, *injected_surface, *injected_coarse;
    double *terms, *saved; /* One of each for a surface row. */
} Grid;

struct Solver {
    Backend *backend;
    Device *device;
    int levels;
    Row rows, length; /* Of level 0. */
    Grid grid[LEVELS];
    double *x, *b, *p, *q, *scalars;
    Recording *iteration; /* NULL if the device does not record. */
};

/* operator.c and cycle.c. A `sum` that is not NULL receives this rank's x.y or r.z. */
void apply_operator(Solver *solver, double *x, double *y, double *sum);
void apply_preconditioner(Solver *solver, double *r, double *z, double *sum);

/* Starts exchanging the halo of x. Kernels that follow overlap with it, unless the back end reads
 * the halo from x itself. */
void halo_begin(Solver *solver, int level, double *x);
/* Ends the exchange. Returns whether Grid.terms now holds an E x that the caller must apply. */
bool halo_end(Solver *solver, int level);
/* target[surface] = values, or += or -=. */
void surface_update(Solver *solver, int level, double *target, Update update, const double *values);
/* Grid.saved = source[surface]. */
void surface_save(Solver *solver, int level, const double *source);
/* *sum += Grid.terms . x[surface]. Overwrites Grid.saved. */
void surface_add_dot(Solver *solver, int level, const double *x, double *sum);

/* vectors.c, all on level 0. */

/* x += alpha p; then, unless z is NULL, p = z + beta p. */
void update_x_and_p(Solver *solver, Ratio alpha, Ratio beta, const double *z);
/* r = from - alpha q, and *sum = this rank's r.r. */
void update_r(Solver *solver, const double *from, Ratio alpha, double *sum);
void copy_values(Solver *solver, Row count, const double *source, double *target);
/* `sum` if the back end forms dot products within its other passes; otherwise NULL. */
double *fused_sum(const Solver *solver, double *sum);
/* *sum = this rank's x.y. */
void local_dot(Solver *solver, const double *x, const double *y, double *sum);
/* Collective, and in place. */
void sum_over_ranks(Solver *solver, double *scalar);
/* Collective. NORM = the root of the sum of the ranks' squares. */
void form_norm(Solver *solver, const double *square);
/* Waits for the device. */
double read_scalar(Solver *solver, const double *scalar);

/* cg.c: one preconditioned iteration, in the form that Device.record() takes. */
void cg_iterate(void *solver);
