#include "ordering/choice.h"

#include "ordering/regions.h"
#include "ordering/smoothers.h"

#include <math.h>

/* The time for one thread to see another's progress, in sweeps of one slice: 290 ns between the
 * chiplets of an EPYC, against 30 ns. `make bench` measures the wait. Where many cores share the
 * bandwidth a slice takes longer, so this overrates the waits. */
static const double WAIT_SLICES = 10.0;

/* The extra iterations of leaving natural order, as a factor on the level's own time.
 *
 * On the finest level, colours leave a residual about 10% larger. While CG converges fast, that
 * costs an iteration or two. On a large problem it has barely started to by iteration 50, which
 * makes it five; and in between its residual stalls just there, which can make it ten.
 * The other levels cost one now and then, for much less time saved. */
static double reordering_cost(ScheduleRequest request) {
    static const double COARSE[LEVELS] = {[1] = 1.18, 2.0, 5.0};
    static const double STALL_FROM_ROWS = 36e6, STALL_TO_ROWS = 70e6;
    if (request.level > 0) return COARSE[request.level];
    if (request.global_rows < STALL_FROM_ROWS) return 1.04;
    return request.global_rows < STALL_TO_ROWS ? 1.18 : 1.10;
}

double sweep_efficiency(const StageSizes *sizes, double rows, ScheduleRequest request) {
    double path = 0.0;
    for (int stage = 0; stage < sizes->stages; stage++) {
        const int64_t bundles = groups_of(sizes->width[stage], request.lanes);
        path += (double)groups_of(bundles, request.workers) * sizes->depth[stage];
        if (request.workers > 1) path += WAIT_SLICES;
    }
    return rows / request.lanes / request.workers / path;
}

/* An iteration's passes over the matrix are these three, and those that tiles can save. */
static double passes(Techniques techniques, double reuse) {
    const double backward = uses(techniques, TECHNIQUE_REUSED_SUMS) ? 0.5 : 1.5;
    const double residual = uses(techniques, TECHNIQUE_INJECTED_RESIDUAL) ? 0.1 : 1.0;
    return 3.0 + (1.0 - reuse) * (backward + residual);
}

double efficiency_to_beat(GraphSummary graph, ScheduleRequest request) {
    /* A natural coarse level below a reordered finest one costs several iterations. */
    if (request.finest_is_reordered) return INFINITY;
    const double reuse = fits_cache(graph.rows, graph.entries_per_row, request)
                             ? 0.0
                             : tiling_reuse(graph.entries_per_row, graph.chain_rows, request);
    return passes(request.techniques, 0.0) / passes(request.techniques, reuse) /
           reordering_cost(request);
}

static Staging stage_by(Smoother smoother, Ordering *ordering) {
    ordering->request.smoother = smoother;
    return smoother_traits(smoother)->stage(ordering);
}

Staging choose_staging(Ordering *ordering) {
    const ScheduleRequest request = ordering->request;
    const Row rows = ordering->graph->rows;
    if (request.smoother != SMOOTHER_AUTO) return stage_by(request.smoother, ordering);
    if (rows == 0) return stage_by(SMOOTHER_COLOR, ordering);

    const GraphSummary graph = {rows, mean_row_length(ordering->graph),
                                (double)rows / ordering->texture.chains.count};
    const double to_beat = efficiency_to_beat(graph, request);
    if (to_beat <= 1.0) {
        Staging levels = stage_by(SMOOTHER_LEVEL, ordering);
        StageSizes sizes = stage_sizes_create(&levels);
        const double efficiency = sweep_efficiency(&sizes, rows, request);
        stage_sizes_destroy(&sizes);
        if (efficiency >= to_beat) return levels;
        staging_destroy(&levels);
    }
    return stage_by(SMOOTHER_COLOR, ordering);
}
