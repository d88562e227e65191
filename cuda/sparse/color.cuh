/* Greedy colouring on the device, with exactly the colours and turns of ordering/color_rule.h. */
#pragma once

#include "gpu.cuh"

/* Some of a level's rows, listed in the device's memory. */
struct RowList {
    Row count;
    const Row *row;
};

struct Coloring {
    Owned<uint8_t> turn; /* For each row, its colour's turn in a forward sweep. */
    int colors;
    Row bandwidth; /* The most that two neighbours' rows differ. */
};

/* Reads only graph.rows, start and column, from the device's memory. `injected` is empty on the
 * coarsest level. */
Coloring color_graph(Gpu *gpu, Matrix graph, RowList injected);
