/* Predicts the CPU back ends' memory from the box. */
#include "cpu/host.h"

#include "solver/footprint.h"

#include <math.h>

/* One level's L and U and, with `injected_residual`, the injected eighth of L. Boundary rows are
 * padded to the length of the others in their slice. */
static double packed_bytes(const Box *box, int level, Techniques techniques) {
    const double rows = footprint_rows(box, level);
    const double entries = (footprint_nonzeros(box, level) - rows + (DIRECTIONS - 1) * rows) / 2;
    const double index = techniques.short_indices ? sizeof(uint16_t) : sizeof(Row);
    const double both = entries * (sizeof(double) + index) + 4 * rows * sizeof(Run) / SLICE;
    const double lists = rows * (sizeof(double) + sizeof(Row) + 2.0 * sizeof(Row) / 8);
    return both * (techniques.injected_residual ? 1.0 + 1.0 / 16 : 1.0) + lists;
}

static Footprint sparse_footprint(const Box *box, Techniques techniques) {
    const double rows = footprint_rows(box, 0), halo = box->columns - box->rows;
    double packed = 12 * halo * (sizeof(double) + sizeof(Row)), vectors = 0.0;
    for (int level = 0; level < LEVELS; level++) {
        packed += packed_bytes(box, level, techniques);
        vectors += 2 * footprint_rows(box, level) * sizeof(double);
    }
    const double live = packed + vectors + footprint_of_solver(box, 1.0);
    /* While the finest level is packed: its CSR form, the right-hand side and the schedule. */
    const double packing = packed + footprint_of_matrices(box, 0) - footprint_of_matrices(box, 1) +
                           rows * (sizeof(double) + sizeof(Row));
    return (Footprint){.live = live,
                       .peak = fmax(packing, live + footprint_of_validation(box, 1.0))};
}

static Footprint stencil_footprint(const Box *box) {
    const double padding = (double)cpu_stencil_length(box, 0) / box->rows;
    double live = footprint_of_solver(box, padding);
    for (int level = 0; level < LEVELS; level++) live += footprint_rows(box, level) * sizeof(Row);
    return (Footprint){.live = live, .peak = live + footprint_of_validation(box, padding)};
}

Footprint cpu_footprint(const Device *device, const Box *box, const Method *method) {
    (void)device;
    if (method->kernels == KERNELS_REFERENCE) return footprint_of_reference(box, true);
    if (method->kernels == KERNELS_STENCIL) return stencil_footprint(box);
    return sparse_footprint(box, techniques_of(method->kernels));
}
