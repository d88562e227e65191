/* What the steps of packing share. pack.c runs them, each on all threads. */
#pragma once

#include "cpu/sparse/pack.h"
#include "cpu/sparse/stream.h"
#include "cpu/sparse/tasks.h"

typedef struct {
    PackedLevel *packed;
    const Level *level;
    const Schedule *schedule;
    Timetable timetable;
    Techniques techniques;
    int longest_row;
} Packing;

/* Where an entry's value goes. pack_indices() overwrites each column of the CSR matrix with its
 * part plus PARTS times its slot, for pack_values(). */
typedef enum { PART_LOWER, PART_UPPER, PART_DIAGONAL, PART_ELSEWHERE, PARTS } Part;

/* What a thread writes in pack_values() before it gives anything up: a few chunks, and a huge page
 * of each stream for each tile. */
static const double PACKING_SLACK_BYTES = 24e6;

/* The context of these two is a Packing. */
/* extracts.c: the coupling and, where the schedule forms no residual, the injected rows. */
void pack_extracts(void *context, Team team);
/* indices.c: L's and U's indices, and the waits. */
void pack_indices(void *context, Team team);
/* values.c, which starts the threads itself: L's and U's values, and the diagonal. */
void pack_values(const Packing *packing);
