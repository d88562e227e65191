#include "ordering/choice.h"

/* The time for one thread to see another's progress, in sweeps of one slice.
 * `make bench` measures both. */
static const double WAIT_SLICES = 2.0;

/* What a smoother's order costs on each level, as a factor on that level's sweeps: the extra
 * iterations, which slow the whole run, and reading x again for each colour. */
static const double HANDICAP[LEVELS][SMOOTHER_COLOR + 1] = {
    {[SMOOTHER_LEVEL] = 1.0, [SMOOTHER_BLOCK] = 1.12, [SMOOTHER_COLOR] = 1.2},
    {[SMOOTHER_LEVEL] = 1.0, [SMOOTHER_BLOCK] = 1.25, [SMOOTHER_COLOR] = 1.3},
    {[SMOOTHER_LEVEL] = 1.0, [SMOOTHER_BLOCK] = 1.5, [SMOOTHER_COLOR] = 1.5},
    {[SMOOTHER_LEVEL] = 1.0, [SMOOTHER_BLOCK] = 2.0, [SMOOTHER_COLOR] = 2.0},
};

double sweep_efficiency(const Staging *staging, Row rows, ScheduleRequest request) {
    double path = 0.0;
    for (int stage = 0; stage < staging->stages; stage++) {
        const int64_t bundles = groups_of(staging->width[stage], request.lanes);
        path += (double)groups_of(bundles, request.workers) * staging->depth[stage];
        if (request.workers > 1) path += WAIT_SLICES;
    }
    return (double)rows / request.lanes / request.workers / path;
}

static Staging best_staging(const Matrix *graph, const Texture *texture, ScheduleRequest request) {
    const double *handicap = HANDICAP[request.level];
    Staging best = {0};
    double least = 0.0;
    for (Smoother smoother = SMOOTHER_LEVEL; smoother <= SMOOTHER_COLOR; smoother++) {
        if (best.stage && least <= handicap[smoother]) continue; /* It could not win. */
        request.smoother = smoother;
        Staging staging = staging_create(graph, texture, request);
        const double cost = handicap[smoother] / sweep_efficiency(&staging, graph->rows, request);
        if (best.stage && cost >= least) {
            staging_destroy(&staging);
            continue;
        }
        staging_destroy(&best);
        best = staging;
        least = cost;
    }
    return best;
}

Staging choose_staging(const Matrix *graph, ScheduleRequest request) {
    Texture texture = texture_create(graph);
    const Staging staging = request.smoother == SMOOTHER_AUTO
                                ? best_staging(graph, &texture, request)
                                : staging_create(graph, &texture, request);
    texture_destroy(&texture);
    return staging;
}
