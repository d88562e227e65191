/* Each kind of bad input, on the last rank alone, must give every rank the same clear error. So
 * must a failure of MPI. Nothing is printed but the last line. */
#include "random_system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#endif

typedef struct {
    RandomSystem *system;
    bool is_last; /* Of the ranks with rows on every level. */
    int levels;
    swift_hpcg_options options;
    char expected[200];
} Trial;

static int errors_seen;

static void expect_error(swift_hpcg_status status, swift_hpcg_status expected,
                         const swift_hpcg_error *error, const char *words) {
    expect(status == expected && strstr(error->message, words),
           "Expected status %d with \"%s\", found %d with \"%s\".", expected, words, status,
           error->message);
    swift_hpcg_error first = *error;
    PMPI_Bcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
    expect(strcmp(first.message, error->message) == 0, "The ranks' messages differ.");
    errors_seen++;
}

static Trial begin(void) {
    RandomSystem *system = random_system_create(MPI_COMM_WORLD, 1, 20, true);
    return (Trial){system, system->rank == system->ranks - 1, LEVELS, {0}, ""};
}

static void expect_refusal(Trial *trial) {
    swift_hpcg_solver *solver = (swift_hpcg_solver *)trial;
    swift_hpcg_error error = {0};
    expect_error(swift_hpcg_create(MPI_COMM_WORLD, trial->levels, trial->system->own,
                                   &trial->options, &solver, &error),
                 SWIFT_HPCG_BAD_INPUT, &error, trial->expected);
    expect(!solver, "A refused solver is not NULL.");
    free(trial->system);
}

#define EXPECTING(trial, ...) snprintf((trial)->expected, sizeof(trial)->expected, __VA_ARGS__)

static int64_t find_entry(const RandomLevel *level, int row, int64_t column) {
    for (int64_t entry = level->start[row]; entry < level->start[row + 1]; entry++)
        if (level->column[entry] == column) return entry;
    return -1;
}

typedef enum {
    MISSING_DIAGONAL,
    ZERO_DIAGONAL,
    COLUMN_TOO_HIGH,
    COLUMN_TOO_LOW,
    NAN_VALUE,
    DUPLICATE,
    UNSYMMETRIC,
    ENTRY_FAULTS
} EntryFault;

/* In the last row that has two neighbours. Every rank changes its copy alike. */
static void spoil_entry(Trial *trial, int level, EntryFault fault) {
    RandomLevel *matrix = &trial->system->level[level];
    int row = matrix->rows - 1, absent = 0;
    while (matrix->start[row + 1] - matrix->start[row] < 3) row--;
    while (find_entry(matrix, row, absent) >= 0) absent++;
    const int64_t diagonal = find_entry(matrix, row, row), start = matrix->start[row];
    const int64_t one = start + (diagonal == start), other = one + 1 + (diagonal == one + 1);
    const int lost = (int)matrix->column[one];
    switch (fault) {
    case MISSING_DIAGONAL:
        matrix->column[diagonal] = absent;
        EXPECTING(trial, "level %d: row %d has no diagonal.", level, row);
        break;
    case ZERO_DIAGONAL:
        matrix->value[diagonal] = 0.0;
        EXPECTING(trial, "level %d: the diagonal of row %d is zero.", level, row);
        break;
    case COLUMN_TOO_HIGH:
    case COLUMN_TOO_LOW:
        matrix->column[one] = fault == COLUMN_TOO_HIGH ? matrix->rows : -1;
        EXPECTING(trial, "level %d: row %d has column %d, which is out of the range from 0 to %d.",
                  level, row, (int)matrix->column[one], matrix->rows - 1);
        break;
    case NAN_VALUE:
        matrix->value[one] = NAN;
        EXPECTING(trial, "level %d: the value in row %d, column %d is not finite.", level, row,
                  lost);
        break;
    case DUPLICATE:
        matrix->column[other] = lost;
        EXPECTING(trial, "level %d: row %d has column %d twice.", level, row, lost);
        break;
    default: /* That leaves two stray entries, of which the library names the lower. */
        matrix->column[one] = absent;
        EXPECTING(trial, "Level %d: the pattern is not symmetric: row %d has column %d, but", level,
                  absent < lost ? row : lost, absent < lost ? absent : row);
    }
}

static void check_entries(void) {
    for (int level = 0; level < LEVELS; level += 2) {
        for (EntryFault fault = 0; fault < ENTRY_FAULTS; fault++) {
            Trial trial = begin();
            spoil_entry(&trial, level, fault);
            expect_refusal(&trial);
        }
    }
}

enum { SHAPE_FAULTS = 13 };

/* Returns the words to expect. */
static const char *spoil_shape(Trial *trial, int fault) {
    swift_hpcg_level *own = trial->system->own;
    RandomLevel *level = trial->system->level;
    switch (fault) {
    case 0:
        return own[0].rows = -1, "level 0: there are -1 rows";
    case 1:
        return own[1].column = NULL, "level 1: start, column or value is NULL";
    case 2:
        return own[1].injected = NULL, "level 1: injected is NULL";
    case 3:
        return level[0].own_start[0] = 1, "start[0] is 1, not 0";
    case 4:
        return level[0].own_start[1] = INT64_MAX, "start[2] is below start[1]";
    case 5:
        return level[1].own_injected[1] = own[0].rows, "level 1: injected[1] is ";
    case 6:
        return level[1].own_injected[0] = -1, "level 1: injected[0] is -1";
    case 7:
        return level[1].own_injected[0] = level[1].own_injected[1], "level 1: injected holds";
    case 8:
        return trial->options.kernels = "stencil", "is \"stencil\", not tuned or strict";
    case 9:
        return trial->options.smoother = "colour", "options.smoother is \"colour\"";
    case 10:
        return trial->options.without = "tiling,tile", "names \"tile\"";
    case 11:
        return trial->levels = 0, " 0 levels";
    default:
        return trial->levels = LEVELS + 1, trial->system->ranks > 1 ? "some 5" : "5 levels";
    }
}

static void check_shapes(void) {
    for (int fault = 0; fault < SHAPE_FAULTS; fault++) {
        Trial trial = begin(), spare = begin();
        EXPECTING(&trial, "%s", spoil_shape(trial.is_last ? &trial : &spare, fault));
        free(spare.system);
        expect_refusal(&trial);
    }
}

static void expect_solve_fails(swift_hpcg_solver *solver, const double *b,
                               const swift_hpcg_goal *goal, swift_hpcg_status status,
                               const char *words) {
    double x[ROWS] = {0};
    swift_hpcg_error error = {0};
    expect_error(swift_hpcg_solve(solver, b, x, goal, NULL, &error), status, &error, words);
    for (int row = 0; row < ROWS; row++) expect(x[row] == 0.0, "A failed solve changed x.");
}

static void check_calls(const Trial *trial, swift_hpcg_solver *solver) {
    const bool last = trial->is_last;
    const swift_hpcg_status bad = SWIFT_HPCG_BAD_INPUT;
    const swift_hpcg_goal goal = {1e-9, 50, false, NULL};
    double b[ROWS], x[ROWS] = {0};
    for (int row = 0; row < ROWS; row++) b[row] = 1.0;
    swift_hpcg_error error = {0};
    expect_error(swift_hpcg_multiply(NULL, b, x, &error), bad, &error, "The solver is NULL");
    expect_error(swift_hpcg_multiply(solver, last ? NULL : b, x, &error), bad, &error, "is NULL");
    expect_error(swift_hpcg_precondition(solver, b, last ? NULL : x, &error), bad, &error,
                 "is NULL");
    expect_solve_fails(solver, b, last ? NULL : &goal, bad, "the goal is NULL");
    expect_solve_fails(solver, b, last ? &(swift_hpcg_goal){.tolerance = NAN} : &goal, bad,
                       "tolerance");
    expect_solve_fails(solver, b, last ? &(swift_hpcg_goal){.max_iterations = -1} : &goal, bad,
                       "below 0");
    if (trial->system->ranks > 1)
        expect_solve_fails(solver, b, last ? &(swift_hpcg_goal){0} : &goal, bad, "different goals");
    b[2] = last ? 0.0 : 1.0;
    expect_error(swift_hpcg_set_diagonal(solver, b, &error), bad, &error, "diagonal[2] is zero");
    b[2] = last ? NAN : 1.0;
    expect_solve_fails(solver, b, &goal, SWIFT_HPCG_BREAKDOWN, "not finite after iteration 1");

    b[2] = 1.0;
    swift_hpcg_outcome outcome = {0};
    expect(swift_hpcg_solve(solver, x, x, &goal, &outcome, NULL) == SWIFT_HPCG_OK &&
               outcome.converged && outcome.iterations == 0,
           "A start at the solution does not end at once.");
    expect(swift_hpcg_solve(solver, b, x, &goal, &outcome, NULL) == SWIFT_HPCG_OK &&
               outcome.converged,
           "The solver does not work after its errors.");
}

#ifdef _OPENMP
/* The solver was made for two threads. */
static void check_threads(swift_hpcg_solver *solver) {
    double x[ROWS] = {0};
    swift_hpcg_error error = {0};
    omp_set_num_threads(3);
    expect(swift_hpcg_precondition(solver, x, x, NULL) == SWIFT_HPCG_OK &&
               omp_get_max_threads() == 3,
           "The solver does not keep to its own threads.");
    omp_set_num_threads(2);
    omp_set_max_active_levels(1);
#pragma omp parallel
    if (omp_get_thread_num() == 0)
        expect_error(swift_hpcg_multiply(solver, x, x, &error), SWIFT_HPCG_BAD_INPUT, &error,
                     "fewer threads");
}
#endif

/* These stand in for MPI's own, and fail once `calls_left` have been made. */
static int calls_left = -1;

static bool fails(void) {
    return calls_left >= 0 && calls_left-- == 0;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
    return fails() ? MPI_ERR_OTHER : PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm) {
    return fails() ? MPI_ERR_OTHER : PMPI_Comm_dup(comm, newcomm);
}

/* Fails each such call of a solver's life in turn, on all ranks. */
static void check_mpi_failures(const Trial *trial) {
    for (int call = 0;; call++) {
        double b[ROWS] = {1.0}, x[ROWS] = {0};
        swift_hpcg_solver *solver;
        swift_hpcg_error error = {0};
        calls_left = call;
        swift_hpcg_status status =
            swift_hpcg_create(MPI_COMM_WORLD, 2, trial->system->own, NULL, &solver, &error);
        if (status == SWIFT_HPCG_OK)
            status = swift_hpcg_solve(solver, b, x, &(swift_hpcg_goal){.max_iterations = 2}, NULL,
                                      &error);
        swift_hpcg_destroy(solver);
        if (calls_left >= 0) {
            expect(status == SWIFT_HPCG_OK && call > 20, "It ended after %d calls.", call);
            calls_left = -1;
            return;
        }
        expect_error(status, SWIFT_HPCG_MPI_ERROR, &error, "An MPI call failed: ");
    }
}

int main(int argc, char **argv) {
    swift_hpcg_solver *solver;
    swift_hpcg_error early = {0}, error = {0};
    const swift_hpcg_status status =
        swift_hpcg_create(MPI_COMM_WORLD, 1, NULL, NULL, &solver, &early);
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    expect_error(status, SWIFT_HPCG_BAD_INPUT, &early, "MPI is not initialised");
    expect_error(swift_hpcg_create(MPI_COMM_NULL, 1, NULL, NULL, &solver, &error),
                 SWIFT_HPCG_BAD_INPUT, &error, "MPI_COMM_NULL");
    expect_error(swift_hpcg_create(MPI_COMM_WORLD, 1, NULL, NULL, &solver, &error),
                 SWIFT_HPCG_BAD_INPUT, &error, "the array of levels is NULL");
    check_entries();
    check_shapes();

    const Trial trial = begin();
    expect_error(swift_hpcg_create(MPI_COMM_WORLD, 1, trial.system->own, NULL,
                                   trial.is_last ? NULL : &solver, &error),
                 SWIFT_HPCG_BAD_INPUT, &error, "the new solver is NULL");
    expect(swift_hpcg_create(MPI_COMM_WORLD, LEVELS, trial.system->own, NULL, &solver, NULL) ==
               SWIFT_HPCG_OK,
           "A sound system is refused.");
    check_calls(&trial, solver);
#ifdef _OPENMP
    check_threads(solver);
#endif
    swift_hpcg_destroy(solver);
    check_mpi_failures(&trial);
    if (trial.is_last) printf("%d errors came back.\n", errors_seen);
    free(trial.system);
    MPI_Finalize();
    return 0;
}
