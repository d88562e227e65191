/* swift-hpcg's CPU kernels for a matrix of your own: a sparse product, a multigrid V-cycle with
 * symmetric Gauss-Seidel, and preconditioned conjugate gradients, on MPI ranks and OpenMP threads.
 *
 * Every function that returns a status is collective over the solver's ranks. Bad input on one rank
 * gives all of them the same status and message. A vector is an array with one value for each of
 * the rank's rows of level 0, in the caller's order; on a rank without rows it may be NULL. No
 * function keeps a pointer that it is given. */
#ifndef SWIFT_HPCG_H
#define SWIFT_HPCG_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SWIFT_HPCG_MAX_LEVELS = 4 };

typedef enum {
    SWIFT_HPCG_OK,
    SWIFT_HPCG_BAD_INPUT, /* Nothing was changed. */
    SWIFT_HPCG_NO_MEMORY, /* Nothing was changed. */
    SWIFT_HPCG_BREAKDOWN, /* CG's residual stopped being finite; x was not changed. */
    SWIFT_HPCG_MPI_ERROR  /* On the ranks where MPI reported it. Only destroy the solver now. */
} swift_hpcg_status;

/* Receives a sentence that names the cause, or "" on success. Pass NULL to go without. */
typedef struct {
    char message[256];
} swift_hpcg_error;

/* One rank's rows of one level's matrix, in compressed sparse row form. Global rows count from 0
 * through rank 0's rows, then rank 1's, and so on. The pattern must be symmetric. A row may have
 * any length and order, but no column twice, and must hold a diagonal that is not zero. */
typedef struct {
    int32_t rows;          /* May be 0, and then the pointers may be NULL. */
    const int64_t *start;  /* Row i's entries run from start[i] up to start[i + 1]. start[0] = 0. */
    const int64_t *column; /* Global. */
    const double *value;
    /* Ignored on level 0. For each row, the one that it is injected from and corrects, among this
     * rank's rows of the next finer level. Counts from 0 on each rank, and holds no row twice. */
    const int32_t *injected;
} swift_hpcg_level;

/* The names of xhpcg's options. NULL takes the first that is listed. */
typedef struct {
    const char *kernels;  /* "tuned" or "strict". */
    const char *smoother; /* "level" keeps the caller's order; "auto", "block", "color" may not. */
    const char *without;  /* "", or techniques to switch off, with commas. */
} swift_hpcg_options;

typedef struct swift_hpcg_solver swift_hpcg_solver;

/* Copies and packs `levels` levels, finest first: from 1 to SWIFT_HPCG_MAX_LEVELS, the same on all
 * ranks. `options` may be NULL. The solver works on a duplicate of `ranks`, with the number of
 * threads that OpenMP offers now. On failure *solver is NULL. */
swift_hpcg_status swift_hpcg_create(MPI_Comm ranks, int levels, const swift_hpcg_level *level,
                                    const swift_hpcg_options *options, swift_hpcg_solver **solver,
                                    swift_hpcg_error *error);

/* Collective, and due before MPI_Finalize(). Accepts NULL. */
void swift_hpcg_destroy(swift_hpcg_solver *solver);

/* Replaces the diagonal of level 0 by this vector. NULL restores this rank's original one. */
swift_hpcg_status swift_hpcg_set_diagonal(swift_hpcg_solver *solver, const double *diagonal,
                                          swift_hpcg_error *error);

/* y = A x. They may be the same array. */
swift_hpcg_status swift_hpcg_multiply(swift_hpcg_solver *solver, const double *x, double *y,
                                      swift_hpcg_error *error);

/* z = one V-cycle on r. They may be the same array. */
swift_hpcg_status swift_hpcg_precondition(swift_hpcg_solver *solver, const double *r, double *z,
                                          swift_hpcg_error *error);

/* All but `history` must be the same on every rank. */
typedef struct {
    double tolerance; /* On the scaled residual: |b - A x| over its value at the start. */
    int max_iterations;
    bool unpreconditioned;
    double *history; /* NULL, or room for the scaled residual after each of max_iterations. */
} swift_hpcg_goal;

typedef struct {
    int iterations;
    bool converged;
    double initial_norm;    /* |b - A x| at the start. */
    double scaled_residual; /* After the last iteration, by CG's recurrence. */
} swift_hpcg_outcome;

/* Conjugate gradients for A x = b, from the x that is passed in. A must be symmetric and positive
 * definite. Running out of iterations is no error: see outcome->converged. `outcome` may be NULL.
 */
swift_hpcg_status swift_hpcg_solve(swift_hpcg_solver *solver, const double *b, double *x,
                                   const swift_hpcg_goal *goal, swift_hpcg_outcome *outcome,
                                   swift_hpcg_error *error);

/* The smoother that this rank uses on a level, never "auto"; NULL if there is no such level. */
const char *swift_hpcg_smoother(const swift_hpcg_solver *solver, int level);

/* Such as "1.1.0". */
const char *swift_hpcg_version(void);

#ifdef __cplusplus
}
#endif

#endif
