/* The bytes that the sparse kernels move on any device: their parts of the matrix, and each vector
 * once a pass for reading and once for writing. */
#pragma once

#include "base/method.h"

/* The bytes in one level's stored parts and in one of its vectors, and its injected rows. */
typedef struct {
    double lower, upper, injected_lower, coupling, vector, injected_rows;
} PartSizes;

typedef struct {
    double presmooth, restrict_residual, prolong, postsmooth;
} CycleTraffic;

/* Besides the matrix: d and x are read, and y is written. */
PORTABLE double traffic_of_multiply(PartSizes parts) {
    return parts.lower + parts.upper + parts.coupling + 3 * parts.vector;
}

PORTABLE CycleTraffic traffic_of_cycle(PartSizes parts, Techniques techniques, int level) {
    const double vector = parts.vector;
    const double values = parts.injected_rows * sizeof(double);
    const double list = parts.injected_rows * sizeof(Row);
    const double from_zero = parts.lower + 3 * vector;           /* r, 1/d and x */
    const double whole = parts.lower + parts.upper + 4 * vector; /* x both ways */
    const double correcting = parts.upper + 4 * vector;          /* 1/d, x both ways and f - x */
    /* Forward also writes its sums. Backward reads them and 1/d, writes x, and may need r. */
    const double reusing = whole + vector + parts.upper + (level == 0 ? 4 : 3) * vector;
    const CycleTraffic bytes = {
        from_zero + (uses(techniques, TECHNIQUE_REUSED_SUMS) ? correcting : whole),
        values + list +
            (uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)
                 ? parts.injected_lower + parts.coupling + vector
                 : traffic_of_multiply(parts) + 2 * values + list),
        3 * values + 2 * list,
        parts.coupling + (uses(techniques, TECHNIQUE_REUSED_SUMS) ? reusing : 2 * whole),
    };
    return bytes;
}

/* The coarsest level is only presmoothed. */
PORTABLE double traffic_total(CycleTraffic bytes, int level) {
    if (level == LEVELS - 1) return bytes.presmooth;
    return bytes.presmooth + bytes.restrict_residual + bytes.prolong + bytes.postsmooth;
}
