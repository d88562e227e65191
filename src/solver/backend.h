/* The four levels' operators, in the form that one family of kernels keeps them.
 *
 * Write a rank's rows as A = L + D + U + E, where L and U are the columns that a forward sweep
 * visits before and after the row, and E the off-rank ones. A back end with `couple` applies only
 * L + D + U in its other kernels, and the solver adds E around them. One without it finds the
 * halo's values at x + length.
 *
 * Vectors and scalars are in the device's memory. Padding in a vector is zero and stays zero.
 * `sum` is NULL unless the back end uses TECHNIQUE_FUSED_DOTS. */
#pragma once

#include "problem/problem.h"

typedef struct {
    /* y = A x on level 0. If `sum` is not NULL, *sum = x.y. */
    void (*multiply)(Backend *backend, const double *x, double *y, double *sum);
    /* terms[k] = (E halo) in row k of the level's Halo.surface. `terms` has room for that count
     * rounded up to VECTOR_GRAIN. */
    void (*couple)(Backend *backend, int level, const double *halo, double *terms);

    /* One symmetric Gauss-Seidel sweep from x = 0, whatever x holds. It needs no halo. */
    void (*presmooth)(Backend *backend, int level, const double *r, double *x);
    /* coarse_r = r - A x at the injected rows. It directly follows presmooth() on the same r and
     * x, and may use what that left behind. */
    void (*restrict_residual)(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r);
    /* x += coarse_x at the injected rows. */
    void (*prolong)(Backend *backend, int level, const double *coarse_x, double *x);
    /* One symmetric sweep from x. If `sum` is not NULL, *sum = r.x afterwards. */
    void (*postsmooth)(Backend *backend, int level, const double *r, double *x, double *sum);

    /* Level 0 takes D from this vector, which the caller keeps alive, until a call with NULL
     * restores its own. Recordings are not replayed in between. */
    void (*use_diagonal)(Backend *backend, const double *diagonal);

    void (*destroy)(Backend *backend);
} BackendOps;

typedef struct {
    Row length;    /* Of a vector, padding included. On level 0, a multiple of VECTOR_GRAIN. */
    Row *position; /* For each row, its place in a vector. In the device's memory. */

    /* For the report: */
    Smoother smoother; /* Never SMOOTHER_AUTO. */
    char detail[96];   /* Such as "4 colours, block size 128". */
    /* Bytes that one V-cycle moves here, counted from the stored structures, with each vector read
     * or written once a pass. */
    double cycle_bytes;
} Layout;

/* Each back end extends this struct. */
struct Backend {
    const BackendOps *ops;
    Device *device;
    Techniques techniques;
    Layout layout[LEVELS];
    double multiply_bytes; /* Moved by one multiply(), counted likewise. */
    char variant[64];      /* What trials picked, such as "scalar gather"; may be empty. */
};
