/* The two ways to lay a staging out as a schedule, and the steps that they share. */
#pragma once

#include "ordering/schedule.h"
#include "ordering/staging.h"

/* Each stage is dealt out evenly to the threads, and the sweeps go stage by stage. */
void lay_out_stagewise(Schedule *schedule, const Ordering *ordering, const Staging *staging);
/* Each thread has a region of the graph, which its sweeps cross tile by tile. */
void lay_out_tiled(Schedule *schedule, const Ordering *ordering, const Staging *staging);

/* The inverse of team_share(): which of `parts` even shares of `items` holds this one. */
static inline int share_holding(int64_t item, int64_t items, int parts) {
    return (int)(((item + 1) * parts - 1) / items);
}

/* Given the pieces' bundles and depths, numbers their slices and marks all positions as padding. */
void layout_reserve(Schedule *schedule);

/* Gives a block's rows their positions, as the piece's block number `ordinal`. */
static inline void layout_place(const Schedule *schedule, const Staging *staging, Row block,
                                const Piece *piece, Row ordinal) {
    const int lanes = schedule->lanes;
    const Row begin = stretch_first(&staging->blocks, block);
    const Row end = stretch_first(&staging->blocks, block + 1);
    Row position = (piece->first_slice + ordinal / lanes * piece->depth) * lanes + ordinal % lanes;
    for (Row step = 0; step < end - begin; step++, position += lanes) {
        const Row row = staging->descends ? end - 1 - step : begin + step;
        schedule->position[row] = position;
        schedule->row[position] = row;
    }
}
