/* One rank's share of the linear system, on all four levels, in natural order. */
#pragma once

#include "device/device.h"
#include "problem/halo.h"
#include "problem/matrix.h"
#include "problem/stencil.h"

typedef struct {
    Box box;
    Halo halo;
    /* In the device's memory, and NULL for a problem without matrices: */
    Matrix matrix;
    Row *injected; /* For each row, the row of the next finer level; NULL on level 0. */
} Level;

struct Problem {
    Device *device;
    Stencil stencil;
    int levels; /* From 1 to LEVELS. */
    Level level[LEVELS];
    double *rhs; /* In the device's memory. */
};

/* The set-up phase. Returns when the device has finished. */
Problem *problem_create(Device *device, const Domain *domain, Stencil stencil, bool with_matrices);
void problem_destroy(Problem *problem);

/* Frees one level's matrix and injection, once a back end has its own form of them. */
void problem_release_matrix(Problem *problem, int level);

/* Collective. Counts every row's entries, and compares them, the right-hand side and the totals
 * with the definition. A mismatch is fatal. */
void problem_check(const Problem *problem);
