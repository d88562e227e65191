/* The memory that a run will take, predicted from the box alone. */
#include "sparse/pack.cuh"

#include <algorithm>

namespace {

/* The share of slices that 16-bit offsets do not suit. */
constexpr double TYPICAL_WIDE_SHARE = 0.005;
/* The driver rounds blocks up to its pages, and keeps graphs and code in the same memory. */
constexpr double PEAK_MARGIN = 1.01;

/* A vector's length over its rows. Each stage ends in a slice that is half empty on average, and
 * only `level` has enough stages for that to count. */
double padding_of(const Box *box, Smoother smoother, int level) {
    if (smoother != SMOOTHER_LEVEL) return 1.0;
    const double stages = (box->size[0] + 2 * box->size[1] + 4 * box->size[2]) >> level;
    return 1.0 + stages * WARP / 2 / footprint_rows(box, level);
}

/* A slice is as wide as its longest row, and rows along x nearly always share a slice. */
double slots_of(const Box *box, int level, double padding) {
    const double side = box->size[0] >> level;
    const double entries = footprint_nonzeros(box, level) * 3 * side / (3 * side - 2);
    return (entries - footprint_rows(box, level)) * padding / WARP;
}

double sparse_level(const Box *box, const Method *method, int level) {
    const Techniques techniques = techniques_of(method);
    const double rows = footprint_rows(box, level);
    const double padding = padding_of(box, method->smoother[level], level);
    const double wide = uses(techniques, TECHNIQUE_SHORT_INDICES) ? TYPICAL_WIDE_SHARE : 1.0;
    const double slot = wide * (WIDE_SLOT_BYTES + sizeof(Row)) + (1.0 - wide) * NARROW_SLOT_BYTES;
    /* An injected row's L is all of the row where its colour comes last, and otherwise half. */
    const double injected = level + 1 == LEVELS || !uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)
                                ? 0.0
                            : method->smoother[level] == SMOOTHER_LEVEL ? 1.0 / 16
                                                                        : 1.0 / 8;
    const int vectors = level == 0 || !uses(techniques, TECHNIQUE_INJECTED_RESIDUAL) ? 3 : 2;
    const double lists =
        rows * 1.5 * sizeof(Row); /* Positions, injection and the slices' starts. */
    return slots_of(box, level, padding) * (1.0 + injected) * slot + lists +
           vectors * rows * padding * sizeof(double);
}

Footprint sparse_footprint(const Box *box, const Method *method) {
    const double padding = padding_of(box, method->smoother[0], 0);
    Footprint footprint = {.live = footprint_of_solver(box, padding)};
    for (int level = 0; level < LEVELS; level++) footprint.live += sparse_level(box, method, level);

    /* Level 0 is packed beside every CSR matrix, when the right-hand side is the only vector. */
    const double packing = footprint_of_matrices(box, 0) + sparse_level(box, method, 0);
    footprint.peak = std::max(packing, footprint.live + footprint_of_validation(box, padding));
    return footprint;
}

Footprint stencil_footprint(const Box *box) {
    Footprint footprint = {.live = footprint_of_solver(box, 1.0)};
    footprint.live += footprint_rows(box, 0) * sizeof(double);
    for (int level = 0; level < LEVELS; level++)
        footprint.live += footprint_rows(box, level) * sizeof(Row);
    footprint.peak = footprint.live + footprint_of_validation(box, 1.0);
    return footprint;
}

} // namespace

Footprint predict_footprint(const Device *, const Box *box, const Method *method) {
    Footprint footprint =
        method->kernels == KERNELS_STENCIL ? stencil_footprint(box) : sparse_footprint(box, method);
    footprint.peak *= PEAK_MARGIN;
    return footprint;
}
