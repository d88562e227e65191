/* The bytes that the sparse kernels move, on any device, with each vector once a pass. */
#pragma once

#include "solver/method.h"

/* The sizes of one level's stored parts, and of one of its vectors. */
typedef struct {
    double lower, upper, injected, coupling, vector;
} PartBytes;

/* Besides the matrix: d and x are read, and y is written. */
PORTABLE double traffic_of_multiply(PartBytes parts) {
    return parts.lower + parts.upper + parts.coupling + 3 * parts.vector;
}

PORTABLE double traffic_of_cycle(PartBytes parts, Techniques techniques, int level) {
    const double both = parts.lower + parts.upper, vector = parts.vector;
    const double whole_sweep = both + 4 * vector; /* r, 1/d, and x both ways */
    const double forward_from_zero = parts.lower + 3 * vector;
    const double presmooth =
        forward_from_zero + (techniques.reused_sums ? parts.upper + 4 * vector : whole_sweep);
    if (level == LEVELS - 1) return presmooth;

    const double injection = vector / 2; /* Two lists, and an eighth of a vector three times. */
    const double residual = techniques.injected_residual ? parts.injected + parts.coupling + vector
                                                         : traffic_of_multiply(parts);
    const double postsmooth = techniques.reused_sums
                                  ? both + parts.upper + (level == 0 ? 9 : 8) * vector
                                  : 2 * whole_sweep;
    return presmooth + residual + 2 * injection + parts.coupling + postsmooth;
}
