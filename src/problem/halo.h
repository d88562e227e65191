/* What a rank exchanges with its peers on one level. All of it is in host memory. */
#pragma once

#include "machine/channel.h"

typedef struct Halo {
    Routes routes;
    Row count;      /* Items received: the halo's columns. */
    Row sent_count; /* Items sent. */
    Row *sent;      /* The row that each comes from. */

    Row surface_count;
    Row *surface; /* The rows that have off-rank columns, ascending. */

    Row injected_count;    /* Surface rows that are injected into the next coarser level. */
    Row *injected_surface; /* Their places in `surface`, ascending. */
    Row *injected_coarse;  /* Their rows on the coarser level. */
} Halo;

void halo_destroy(Halo *halo);

/* Bytes in the lists of a halo that sends this many items. */
double halo_footprint(double items);

/* If coarse row `coarse` is injected from a row of the surface, sets that row's mark to coarse + 1.
 * `marks` has one for each row of the surface. */
PORTABLE void halo_mark_injected(const Row *surface, Row surface_count, Row coarse, Row fine,
                                 Row *marks) {
    const Row place = count_below(surface, surface_count, fine);
    if (place < surface_count && surface[place] == fine) marks[place] = coarse + 1;
}

/* Fills the halo's lists of injected rows from those marks, in host memory. */
void halo_list_injected(Halo *halo, const Row *marks);
