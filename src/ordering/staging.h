/* A smoother's order, before it is laid out in memory.
 *
 * The rows are cut into blocks, and each block is given a stage. Blocks of one stage are never
 * adjacent, so they may be swept in any order, or at once. A forward sweep must visit a block after
 * its neighbours of earlier stages, and a backward sweep after those of later ones. */
#pragma once

#include "ordering/request.h"
#include "ordering/texture.h"

typedef struct {
    Stretches blocks;
    bool descends; /* A forward sweep takes a block's rows from the last to the first. */
    int stages;
    int *stage; /* For each row. */
} Staging;

/* What a smoother works from. */
typedef struct {
    const Matrix *graph;
    Texture texture;
    ScheduleRequest request;
} Ordering;

/* A smoother's rule: the label, from 0 on, of a block whose rows run from `begin` up to `end`. It
 * may ask label_of() for the label of any row before `begin`. */
typedef struct Labelling Labelling;
typedef int LabelRule(const Labelling *labelling, Row block, Row begin, Row end);

/* Labels the blocks by the rule, and makes each label a stage. Takes over the blocks. The result
 * is that of going through the blocks in order, though all threads take part. */
Staging staging_create(const Ordering *ordering, Stretches blocks, LabelRule *rule);
void staging_destroy(Staging *staging);

/* Moves the blocks of each stage s to stage turn[s]. */
void staging_reorder(Staging *staging, Row rows, const int *turn);
