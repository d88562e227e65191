/* A much smaller graph to plan tiles on. Its nodes are strands: chains, cut to a moderate length
 * and to whole blocks. Two strands are adjacent if any of their rows are. */
#pragma once

#include "ordering/staging.h"

typedef struct {
    Row first_block, end_block;
    Row first_row, end_row;
    const Row *neighbour; /* Itself among them. */
    Row neighbours;
} Strand;

typedef struct {
    Row count;
    Strand *strand;
    Row *lists; /* Holds every strand's neighbours. */
} Strands;

Strands strands_create(const Ordering *ordering, const Stretches *blocks);
void strands_destroy(Strands *strands);
