/* The passes of a symmetric sweep, in the order that ordering/color_rule.h gives HPCG's graph. */
#pragma once

#include "stencil/kernels.cuh"

#include <vector>

struct PlannedPass : Pass {
    bool is_tiled; /* Otherwise it has one colour, which RelaxColor takes. */
};

/* The first pass of each parity is tiled, and the last of all is tiled and odd. Each parity has an
 * even number of tiled passes. */
std::vector<PlannedPass> plan_passes();
