/* What a rank exchanges with its neighbours on one level. All of it is in host memory. */
#pragma once

#include "problem/box.h"

typedef struct Halo {
    int peers;
    int rank[DIRECTIONS];
    Row start[DIRECTIONS]; /* Peer i's items, both ways, run from start[i] to start[i + 1]. */
    Row count;             /* Items in all: the halo's columns. */
    Row *sent;             /* The row that each sent item comes from. */

    Row surface_count;
    Row *surface; /* The rows that have off-rank columns, ascending. */

    Row injected_count;    /* Surface rows that are injected into the next coarser level. */
    Row *injected_surface; /* Their places in `surface`. */
    Row *injected_coarse;  /* Their rows on the coarser level. */
} Halo;

Halo halo_create(const Box *box);
void halo_destroy(Halo *halo);
