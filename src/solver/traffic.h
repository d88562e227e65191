/* The bytes that the sparse kernels move on any device: their parts of the matrix, and each vector
 * once a pass for reading and once for writing. */
#pragma once

#include "solver/formula.h"

/* The bytes in one level's stored parts and in one of its vectors, and its injected rows. */
typedef struct {
    double lower, upper, injected_lower, coupling, vector, injected_rows;
    /* What a tiled backward sweep finds in the cache. */
    struct {
        double lower, upper, vector;
    } cached;
    /* For a residual that is formed along with the sweep: the part of a vector that it covers, and
     * all that it does not find in the cache. */
    double residual_vector, uncached_residual;
} PartSizes;

typedef struct {
    double presmooth, restrict_residual, prolong, postsmooth;
} CycleTraffic;

/* Besides the matrix: d and x are read, and y is written. */
PORTABLE double traffic_of_multiply(PartSizes parts) {
    return parts.lower + parts.upper + parts.coupling + 3 * parts.vector;
}

PORTABLE double traffic_of_formula(Formula formula, double lower, double upper, double vector) {
    /* 1/d, and x one way or both; then r, what is kept, or both. */
    const int vectors = formula == FORMULA_KEEPING                                   ? 5
                        : formula == FORMULA_FROM_ZERO || formula == FORMULA_REUSING ? 3
                                                                                     : 4;
    return formula_reads_lower(formula) * lower + formula_reads_upper(formula) * upper +
           vectors * vector;
}

PORTABLE double traffic_of_sweep(PartSizes parts, SweepFormulas formulas) {
    const bool upper_was_read = formula_reads_upper(formulas.forward);
    const double forward =
        traffic_of_formula(formulas.forward, parts.lower, parts.upper, parts.vector) -
        (formulas.forward == FORMULA_KEEPING) * parts.cached.vector;
    return forward + traffic_of_formula(formulas.backward, parts.lower - parts.cached.lower,
                                        parts.upper - upper_was_read * parts.cached.upper,
                                        parts.vector - parts.cached.vector);
}

PORTABLE double traffic_of_residual(PartSizes parts, Techniques techniques) {
    const double values = parts.injected_rows * sizeof(double);
    const double list = parts.injected_rows * sizeof(Row);
    if (parts.residual_vector > 0) /* d is read, and the residual written and picked from. */
        return parts.uncached_residual + 2 * (parts.residual_vector + values + list) +
               parts.coupling;
    const bool from_sums = uses(techniques, TECHNIQUE_RESIDUAL_FROM_SUMS);
    if (uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)) /* Otherwise it needs r and d too. */
        return parts.injected_lower + parts.coupling + parts.vector + (from_sums ? 1 : 3) * values +
               list;
    const double product =
        from_sums ? parts.lower + parts.coupling + 2 * parts.vector : traffic_of_multiply(parts);
    return product + 3 * values + 2 * list;
}

PORTABLE CycleTraffic traffic_of_cycle(PartSizes parts, Techniques techniques, int level) {
    const SweepFormulas from_x = sweep_formulas(techniques, false);
    /* The fused dot product reads r again. */
    const bool reads_r =
        level == 0 && from_x.backward == FORMULA_REUSING && uses(techniques, TECHNIQUE_FUSED_DOTS);
    const CycleTraffic bytes = {
        traffic_of_sweep(parts, sweep_formulas(techniques, true)) +
            (uses(techniques, TECHNIQUE_ZERO_GUESS) ? 0.0 : parts.vector),
        traffic_of_residual(parts, techniques),
        parts.injected_rows * (3 * sizeof(double) + 2 * sizeof(Row)),
        traffic_of_sweep(parts, from_x) + parts.coupling +
            (reads_r ? parts.vector - parts.cached.vector : 0.0),
    };
    return bytes;
}

/* The coarsest level is only presmoothed. */
PORTABLE double traffic_total(CycleTraffic bytes, int level) {
    if (level == LEVELS - 1) return bytes.presmooth;
    return bytes.presmooth + bytes.restrict_residual + bytes.prolong + bytes.postsmooth;
}
