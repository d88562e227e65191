/* Greedy colouring on the device, with exactly the colours that the host's loop gives. */
#pragma once

#include "gpu.cuh"

struct Coloring {
    Owned<uint8_t> color; /* For each row. */
    int colors;
    Row bandwidth; /* The most that two neighbours' rows differ. */
};

/* Reads only graph.rows, start and column, from the device's memory. */
Coloring color_graph(Gpu *gpu, Matrix graph);
