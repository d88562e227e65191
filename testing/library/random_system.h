/* Seeded, scrambled matrices for the library's tests. Every rank holds all of one, so that it can
 * run plain loops over it, and hands the library its own part. */
#pragma once

#include "base/types.h"
#include "swift_hpcg.h"

enum { MOST_RANKS = 8, ROWS = 700, LONGEST_ROW = 200 };

typedef struct {
    int rows;
    int first[MOST_RANKS + 1]; /* Rank k owns the rows from first[k] up to first[k + 1]. */
    int64_t start[ROWS + 1], column[ROWS * LONGEST_ROW];
    double value[ROWS * LONGEST_ROW];
    int injected[ROWS]; /* A global row of the finer level. */

    int64_t own_start[ROWS + 1]; /* This rank's, as the library takes them. */
    int32_t own_injected[ROWS];
} RandomLevel;

typedef struct {
    MPI_Comm communicator;
    int rank, ranks;
    RandomLevel level[LEVELS];
    swift_hpcg_level own[LEVELS];
} RandomSystem;

/* Rows have from 1 to `longest` entries, in any order, and dominant diagonals. From three ranks on,
 * rank 1 has no rows, and rank 2 none on the two coarsest levels. Release it with free(). */
RandomSystem *random_system_create(MPI_Comm communicator, uint64_t seed, int longest,
                                   bool symmetric_values);

/* Ends all ranks, with a message, unless the condition holds. */
void expect(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));
