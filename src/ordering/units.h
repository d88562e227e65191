/* Sparse tiling: when each step of a sweep can be taken.
 *
 * A unit is one strand's blocks of one stage. Its forward step is taken when its thread comes by,
 * or later if a neighbour of an earlier stage is later. Its backward step follows as soon as its
 * neighbours of later stages have had theirs, and its residual as soon as all of them have. Every
 * step so sees the operands that it would in a sweep stage by stage. */
#pragma once

#include "ordering/regions.h"
#include "ordering/schedule.h"
#include "ordering/strands.h"

typedef struct {
    Row strand;
    Row blocks, depth; /* Their number, and the rows in the longest. */
    int thread;
    Timing timing;
    int piece;   /* Set by the layout, */
    Row ordinal; /* with its first block's place among the piece's. */
} Unit;

typedef struct {
    Row count;
    Unit *unit;      /* Strand by strand. */
    Row *first_unit; /* For each strand, and one past the last. */
} Units;

Units units_create(const Strands *strands, const Staging *staging);
void units_destroy(Units *units);

/* Gives every unit its thread and its times. Those of stage s get a residual step if
 * has_residual[s]. */
void units_time(Units *units, const Strands *strands, const Ordering *ordering,
                const Regions *regions, int stages, const bool *has_residual);
