/* Adds up what the sparse back end's allocations predict, for the moments that can be its peak. */
#include "cpu/sparse/packing.h"
#include "cpu/sparse/request.h"

#include "base/memory.h"
#include "ordering/choice.h"
#include "ordering/smoothers.h"
#include "reference/reference.h"
#include "solver/footprint.h"

#include <math.h>

/* The stages that `level` will find: point (x, y, z) is in stage x + 2y + 4z. */
static StageSizes predict_levels(const Box *box, int level) {
    StageSizes sizes = {.stages = 1};
    for (int axis = 0; axis < 3; axis++) sizes.stages += ((box->size[axis] >> level) - 1) << axis;
    Row *width = sizes.width = memory_allocate(sizes.stages, sizeof(Row));
    sizes.depth = memory_allocate(sizes.stages, sizeof(Row));
    width[0] = 1;
    for (int axis = 0; axis < 3; axis++) { /* Each axis turns the widths into sliding sums. */
        const int step = 1 << axis, window = (box->size[axis] >> level) * step;
        for (int stage = sizes.stages - 1; stage >= window; stage--)
            width[stage] -= width[stage - window];
        for (int stage = step; stage < sizes.stages; stage++) width[stage] += width[stage - step];
    }
    for (int stage = 0; stage < sizes.stages; stage++) sizes.depth[stage] = 1;
    return sizes;
}

typedef struct {
    bool is_natural;
    /* The share of the values that is written before the first plane of the CSR matrix can be given
     * up. From then on, more is given up than written. */
    double lead;
} Order;

static Order predict_order(const Box *box, ScheduleRequest request) {
    const int level = request.level, nx = box->size[0] >> level, ny = box->size[1] >> level;
    const double rows = footprint_rows(box, level);
    const GraphSummary graph = {rows, footprint_nonzeros(box, level) / rows, nx};
    StageSizes levels = predict_levels(box, level);
    Order order = {request.smoother == SMOOTHER_AUTO
                       ? sweep_efficiency(&levels, rows, request) >=
                             efficiency_to_beat(graph, request)
                       : smoother_traits(request.smoother)->keeps_natural_order,
                   0.0};
    for (int stage = 0; order.is_natural && stage < nx + 2 * ny; stage++)
        order.lead += levels.width[stage] / rows;
    stage_sizes_destroy(&levels);
    return order;
}

/* A level's entries in L and U. Boundary rows are mostly padded to full length. */
static double padded_entries(const Box *box, int level) {
    const double rows = footprint_rows(box, level);
    return (footprint_nonzeros(box, level) + DIRECTIONS * rows) / 2 - rows;
}

static double packed_bytes(const Box *box, ScheduleRequest request, Order order) {
    enum { ENTRIES_PER_HALO_COLUMN = 12, ROWS_PER_INJECTED = 8 };
    const int level = request.level;
    const bool short_indices = uses(request.techniques, TECHNIQUE_SHORT_INDICES);
    const double rows = footprint_rows(box, level), entries = padded_entries(box, level);
    const double halo = (box->columns - box->rows) >> 2 * level;
    const double injected = level + 1 < LEVELS ? 1.0 / ROWS_PER_INJECTED : 0.0;
    const double extracted =
        order.is_natural && uses(request.techniques, TECHNIQUE_INJECTED_RESIDUAL)
            ? injected / (uses(request.techniques, TECHNIQUE_RESIDUAL_FROM_SUMS) ? 2 : 1)
            : 0.0;
    const double lower_and_upper = stream_footprint(2 * rows, entries, short_indices);
    const double coupling = stream_footprint(halo, ENTRIES_PER_HALO_COLUMN * halo, short_indices);
    const double diagonal = rows * sizeof(double), positions = rows * sizeof(Row);
    const double injection = 2 * injected * rows * sizeof(Row);
    return (1 + extracted) * lower_and_upper + coupling + tasks_footprint(rows) + diagonal +
           positions + injection;
}

Footprint cpu_sparse_footprint(const Cpu *cpu, const Box *box, const Method *method) {
    double packed = 0.0, inverses_and_scratch = 0.0;
    const double global_rows = (double)box_global_rows(box);
    const Order finest = predict_order(box, cpu_request(cpu, method, 0, global_rows));
    for (int level = 0; level < LEVELS; level++) {
        ScheduleRequest request = cpu_request(cpu, method, level, global_rows);
        request.finest_is_reordered = !finest.is_natural;
        packed += packed_bytes(box, request, level ? predict_order(box, request) : finest);
        inverses_and_scratch += 2 * footprint_rows(box, level) * sizeof(double);
    }
    const double live = packed + inverses_and_scratch + footprint_of_solver(box, 1.0);

    const double rows = footprint_rows(box, 0), values = padded_entries(box, 0) * sizeof(double);
    const double written = fmin(values, finest.lead * values + cpu->threads * PACKING_SLACK_BYTES);
    const double finest_matrix = footprint_of_matrices(box, 0) - footprint_of_matrices(box, 1);
    const double rhs_and_schedule = rows * (sizeof(double) + sizeof(Row));
    const double packing = finest_matrix + rhs_and_schedule + packed - values + written;
    const double validating = live + footprint_of_validation(box, 1.0);
    const double timing_vectors = 2 * rows * sizeof(double);
    const double reference = footprint_of_reference(box, true).live + timing_vectors;
    return (Footprint){.live = live, .peak = fmax(packing, fmax(validating, reference))};
}

double cpu_sparse_bound(double rows, double entries, double longest_row, int threads) {
    /* Positions, schedule, plans and vectors of a row, where every row is a strand of its own. */
    enum { ROW_BYTES = 512, THREAD_BYTES = 32 << 20 };
    /* A slice's two parts have no more slots than its longest row each, nor than it has entries. */
    const double slots =
        fmin(entries, 2 * longest_row * (2 * rows / SLICE + threads * longest_row));
    const double copies = 1.5 + 1; /* With headroom and while growing, or with the extracts. */
    return copies * stream_footprint(rows, SLICE * slots, false) + ROW_BYTES * rows +
           threads * (THREAD_BYTES + longest_row * ROW_BYTES);
}
