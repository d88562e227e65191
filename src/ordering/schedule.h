/* Where a level's rows lie in a vector, and when a sweep visits them. It is made from the graph and
 * the injection list alone. docs/architecture.md has a drawing.
 *
 * A slice is `lanes` rows that do not depend on each other. A bundle is `depth` consecutive slices
 * that must run in order; a lane of a bundle holds one block. A piece is some bundles of one stage
 * that one thread sweeps together. Each thread's pieces are consecutive in a vector, in the order
 * of its forward sweep. */
#pragma once

#include "ordering/request.h"
#include "problem/matrix.h"

typedef struct {
    Row first_slice;
    Row bundles;
    Row depth;
} Piece;

enum { NEVER = -1 };

/* The times of a piece's steps. It is safe to take all threads' steps in order of time if, at each
 * time, the forward steps go first, by falling backward time and then rising stage; then the
 * backward ones, by falling forward time and then falling stage; and then the residuals. */
typedef struct {
    int stage;
    int forward, backward;
    int residual; /* NEVER if the piece's residual is not formed along with the sweep. */
    /* Whether its matrix should still be in the cache for its backward step, and for that. */
    bool stays_cached, residual_is_cached;
} Timing;

typedef struct {
    Smoother smoother; /* Never SMOOTHER_AUTO. */
    int lanes, threads, stages;
    Row block_size; /* The most rows in a block. */
    Row length;     /* Positions, padding included. */
    Row *position;  /* For each row. */
    Row *row;       /* For each position; -1 for padding. */

    /* Thread t has those from first_piece[t] up to first_piece[t + 1]. Without tiles, that is one
     * for each stage. */
    int *first_piece;
    Piece *piece;
    Timing *timing;
    int tiles;           /* In each thread's region; 0 for a layout stage by stage. */
    bool outgrows_cache; /* Each sweep has to bring the matrix from memory. */
    bool forms_residual; /* Its residual steps cover the injected rows. */
} Schedule;

/* Reads only graph->rows, start and column, from host memory. */
Schedule schedule_create(const Matrix *graph, ScheduleRequest request);
void schedule_destroy(Schedule *schedule);

/* Words for Layout.detail. */
void schedule_describe(const Schedule *schedule, char *text, size_t size);
