/* Predicts the CPU back ends' memory from the box. */
#include "cpu/sparse/pack.h"

#include "base/memory.h"
#include "ordering/choice.h"
#include "solver/footprint.h"

#include <math.h>

/* The stages that `level` will find: point (x, y, z) is in stage x + 2y + 4z. */
static Staging predict_levels(const Box *box, int level) {
    Staging staging = {.stages = 1};
    for (int axis = 0; axis < 3; axis++) staging.stages += ((box->size[axis] >> level) - 1) << axis;
    Row *width = staging.width = memory_allocate(staging.stages, sizeof(Row));
    staging.depth = memory_allocate(staging.stages, sizeof(Row));
    width[0] = 1;
    for (int axis = 0; axis < 3; axis++) { /* Each axis turns the widths into sliding sums. */
        const int step = 1 << axis, window = (box->size[axis] >> level) * step;
        for (int stage = staging.stages - 1; stage >= window; stage--)
            width[stage] -= width[stage - window];
        for (int stage = step; stage < staging.stages; stage++) width[stage] += width[stage - step];
    }
    for (int stage = 0; stage < staging.stages; stage++) staging.depth[stage] = 1;
    return staging;
}

typedef struct {
    bool natural_order;
    /* The share that is packed before the first plane of the CSR matrix can be discarded. From then
     * on, more is discarded than packed. Colours finish no plane before the end. */
    double lead;
} Order;

static Order predict_order(const Box *box, int level, Smoother smoother, int threads) {
    Staging levels = predict_levels(box, level);
    const Row rows = (Row)footprint_rows(box, level);
    const ScheduleRequest request = {.level = level, .lanes = SLICE, .workers = threads};
    Order order = {smoother == SMOOTHER_LEVEL ||
                       (smoother == SMOOTHER_AUTO && keeps_natural_order(&levels, rows, request)),
                   0.0};
    const int lead_stages =
        ((box->size[0] + 2 * box->size[1]) >> level) + levels.stages / PACKING_BATCHES;
    for (int stage = 0; stage < levels.stages; stage++)
        if (!order.natural_order || stage < lead_stages)
            order.lead += (double)levels.width[stage] / rows;
    staging_destroy(&levels);
    return order;
}

/* One level's L and U, and its injected rows of L: half of each row in natural order, and nearly
 * all of it where their colour comes last. Boundary rows are mostly padded to full length. */
static double stream_bytes_of(const Box *box, int level, Techniques techniques, Order order) {
    const double rows = footprint_rows(box, level);
    const double entries = (footprint_nonzeros(box, level) + DIRECTIONS * rows) / 2 - rows;
    const double index = uses(techniques, TECHNIQUE_SHORT_INDICES) ? sizeof(uint16_t) : sizeof(Row);
    const double both = entries * (sizeof(double) + index) + 4 * rows * sizeof(Run) / SLICE;
    if (!uses(techniques, TECHNIQUE_INJECTED_RESIDUAL)) return both;
    return both * (1.0 + (order.natural_order ? 1.0 / 16 : 1.0 / 8));
}

static Footprint sparse_footprint(const Box *box, const Method *method, int threads) {
    const Techniques techniques = techniques_of(method);
    const double rows = footprint_rows(box, 0), halo = box->columns - box->rows;
    double packed = 12 * halo * (sizeof(double) + sizeof(Row)), vectors = 0.0, unpacked = 0.0;
    for (int level = 0; level < LEVELS; level++) {
        const Order order = predict_order(box, level, method->smoother[level], threads);
        const double streams = stream_bytes_of(box, level, techniques, order);
        /* With the diagonal, the positions and the two lists of the injected eighth. */
        packed += streams + footprint_rows(box, level) * (sizeof(double) + 1.25 * sizeof(Row));
        vectors += 2 * footprint_rows(box, level) * sizeof(double);
        if (level == 0) unpacked = streams * (1.0 - order.lead);
    }
    const double live = packed + vectors + footprint_of_solver(box, 1.0);
    /* While the finest level is packed: its CSR form, the right-hand side and the schedule. */
    const double packing = packed - unpacked + footprint_of_matrices(box, 0) -
                           footprint_of_matrices(box, 1) + rows * (sizeof(double) + sizeof(Row));
    const double validating = live + footprint_of_validation(box, 1.0);
    const double solving = footprint_of_reference(box, true).live + 2 * rows * sizeof(double);
    return (Footprint){.live = live, .peak = fmax(packing, fmax(validating, solving))};
}

static Footprint stencil_footprint(const Box *box) {
    const double padding = (double)cpu_stencil_length(box, 0) / box->rows;
    double live = footprint_of_solver(box, padding);
    for (int level = 0; level < LEVELS; level++) live += footprint_rows(box, level) * sizeof(Row);
    return (Footprint){.live = live, .peak = live + footprint_of_validation(box, padding)};
}

Footprint cpu_footprint(const Device *device, const Box *box, const Method *method) {
    if (method->kernels == KERNELS_REFERENCE) return footprint_of_reference(box, true);
    if (method->kernels == KERNELS_STENCIL) return stencil_footprint(box);
    return sparse_footprint(box, method, ((const Cpu *)device)->threads);
}
