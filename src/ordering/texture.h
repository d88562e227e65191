/* Cutting a graph's rows into stretches of consecutive ones. */
#pragma once

#include "problem/matrix.h"

/* Stretch i holds the rows from first[i] to first[i + 1]. Without `first`, it is row i alone. */
typedef struct {
    Row count;
    Row *first;
} Stretches;

static inline Row stretch_first(const Stretches *stretches, Row index) {
    return stretches->first ? stretches->first[index] : index;
}

/* The first stretch that starts at this row or after it. */
static inline Row stretch_from(const Stretches *stretches, Row row) {
    return stretches->first ? count_below(stretches->first, stretches->count, row) : row;
}

/* The rows in the longest, and at least 1. */
Row stretches_longest(const Stretches *stretches);

/* How consecutive rows hang together. On HPCG's graph a chain turns out to be a line of the box,
 * and a sheet a plane. */
typedef struct {
    /* A chain ends where a row is not adjacent to the one before it. */
    Stretches chains;
    /* A sheet is a stretch of chains whose first row has only distant earlier neighbours, so work
     * on it can start long before the previous sheet is finished. */
    Stretches sheets;
} Texture;

Texture texture_create(const Matrix *graph);
void texture_destroy(Texture *texture);

/* Splits chains, or joins those of one sheet, into blocks of at most `size` rows, evenly.
 * The caller releases `first`. */
Stretches blocks_create(const Texture *texture, Row size);
