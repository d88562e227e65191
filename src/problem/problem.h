/* One rank's share of the linear system, on every level, in natural order. */
#pragma once

#include "device/device.h"
#include "problem/halo.h"
#include "problem/matrix.h"
#include "problem/stencil.h"

typedef struct {
    Box box; /* Set only for HPCG's problem, as are Problem.stencil, domain, rank and rhs. */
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
    Domain domain;
    int rank;
};

/* The set-up phase. Returns when the device has finished. */
Problem *problem_create(Device *device, const Domain *domain, Stencil stencil, bool with_matrices);
/* The same for any rank of the domain. Set-up needs no messages, so that rank need not exist. */
Problem *problem_create_for_rank(Device *device, const Domain *domain, int rank, Stencil stencil,
                                 bool with_matrices);
void problem_destroy(Problem *problem);

/* Allocates the arrays for level->matrix.rows rows; and the bytes that this takes. */
void level_allocate_matrix(Device *device, Level *level, Offset entries);
double level_matrix_footprint(double rows, double entries);

/* For predicting memory from a box of level 0: a level's rows; its nonzeros, off-rank ones
 * included; and the bytes of the matrices and injections from `first_level` to the coarsest. */
double footprint_rows(const Box *box, int level);
double footprint_nonzeros(const Box *box, int level);
double footprint_of_matrices(const Box *box, int first_level);

/* Frees one level's matrix and injection, once a back end has its own form of them. */
void problem_release_matrix(Problem *problem, int level);

/* Collective. Compares all of HPCG's problem with its definition, on every level: each value and
 * column, the injections, the halos' lists, the right-hand side and the totals. A mismatch is
 * fatal. */
void problem_check(const Problem *problem);
