#include "ordering/choice.h"

/* The time for one thread to see another's progress, in sweeps of one slice: 290 ns between the
 * chiplets of an EPYC, against 30 ns. `make bench` measures the wait. Where many cores share the
 * bandwidth a slice takes longer, so this overrates the waits. */
static const double WAIT_SLICES = 10.0;

/* Leaving natural order costs up to three iterations on the finest level, and now and then one on
 * the others. It pays below these efficiencies, which fall with a level's share of the time. They
 * fall more slowly than the levels' own do, so the coarse levels are reordered whenever the finest
 * is. Reordering the finest alone costs up to nine iterations. */
static const double NATURAL_ORDER_EFFICIENCY[LEVELS] = {0.88, 0.85, 0.5, 0.2};

/* How much slower `color` sweeps the finest level than `block`, since it reads x again for each
 * colour. On the coarser ones x stays in the cache, and `color` converges a little better. */
static const double COLOR_COST = 1.05;

double sweep_efficiency(const Staging *staging, Row rows, ScheduleRequest request) {
    double path = 0.0;
    for (int stage = 0; stage < staging->stages; stage++) {
        const int64_t bundles = groups_of(staging->width[stage], request.lanes);
        path += (double)groups_of(bundles, request.workers) * staging->depth[stage];
        if (request.workers > 1) path += WAIT_SLICES;
    }
    return (double)rows / request.lanes / request.workers / path;
}

bool keeps_natural_order(const Staging *levels, Row rows, ScheduleRequest request) {
    return request.workers == 1 ||
           sweep_efficiency(levels, rows, request) >= NATURAL_ORDER_EFFICIENCY[request.level];
}

static Staging stage_by(Smoother smoother, const Matrix *graph, const Texture *texture,
                        ScheduleRequest request) {
    request.smoother = smoother;
    return staging_create(graph, texture, request);
}

static Staging best_staging(const Matrix *graph, const Texture *texture, ScheduleRequest request) {
    const Row rows = graph->rows;
    Staging levels = stage_by(SMOOTHER_LEVEL, graph, texture, request);
    if (keeps_natural_order(&levels, rows, request)) return levels;
    staging_destroy(&levels);
    if (request.level > 0) return stage_by(SMOOTHER_COLOR, graph, texture, request);

    Staging blocks = stage_by(SMOOTHER_BLOCK, graph, texture, request);
    const double to_beat = sweep_efficiency(&blocks, rows, request) * COLOR_COST;
    if (to_beat >= 1.0) return blocks;
    Staging colors = stage_by(SMOOTHER_COLOR, graph, texture, request);
    const bool colors_win = sweep_efficiency(&colors, rows, request) > to_beat;
    staging_destroy(colors_win ? &blocks : &colors);
    return colors_win ? colors : blocks;
}

Staging choose_staging(const Matrix *graph, ScheduleRequest request) {
    Texture texture = texture_create(graph);
    const Staging staging = request.smoother == SMOOTHER_AUTO
                                ? best_staging(graph, &texture, request)
                                : staging_create(graph, &texture, request);
    texture_destroy(&texture);
    return staging;
}
