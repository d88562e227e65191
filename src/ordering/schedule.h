/* The order in which a Gauss-Seidel sweep visits a level's rows, made from the graph alone.
 *
 * Rows are laid out in slices of `lanes` rows that do not depend on each other. A bundle is `depth`
 * consecutive slices that must run in order; a lane of a bundle holds one block. A stage is a set
 * of bundles that do not depend on each other, and each thread has one piece of it. A forward sweep
 * takes the stages in order, and a backward sweep is its exact reverse.
 *
 * Slices are numbered thread by thread, then stage by stage, so each thread owns one contiguous
 * range of every vector. With one thread, positions ascend in the order of the forward sweep. */
#pragma once

#include "base/method.h"
#include "problem/matrix.h"

typedef struct {
    Row first_slice;
    Row bundles;
    Row depth;
} Piece;

typedef struct {
    Smoother smoother; /* Never SMOOTHER_AUTO. */
    int lanes, threads, stages;
    Row block_size; /* The most rows in a block. */
    Row length;     /* Positions, padding included. */
    Row *position;  /* For each row. */
    Row *row;       /* For each position; -1 for padding. */
    Piece *piece;   /* piece[thread * stages + stage]. */
} Schedule;

typedef struct {
    Smoother smoother;
    int level;              /* For `auto`: coarser levels cost fewer iterations when reordered. */
    int lanes;              /* Rows in a slice. */
    int threads;            /* Pieces in a stage. */
    int workers;            /* Bundles that the machine runs at once: `threads` on a CPU. */
    int block_size, colors; /* As in Method. */
} ScheduleRequest;

/* Reads only graph->rows, start and column, from host memory. */
Schedule schedule_create(const Matrix *graph, ScheduleRequest request);
void schedule_destroy(Schedule *schedule);

/* Words for Layout.detail. */
void schedule_describe(const Schedule *schedule, char *text, size_t size);
