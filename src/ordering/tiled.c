/* The tiled layout: units with the same thread, stage and times form a piece. */
#include "ordering/layout.h"
#include "ordering/units.h"

#include "base/memory.h"
#include "machine/threads.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The fewest bundles that a step should have for each stage; more for long blocks, whose padding
 * costs more. Fewer allow smaller tiles, but pad more. */
enum { LEAST_BUNDLES = 4, LONG_BLOCK = 8 };

/* Positions for each row. A graph whose tiles need more has too little locality to gain by them. */
static const double MOST_PADDING = 1.5;

typedef struct {
    Schedule *schedule;
    const Ordering *ordering;
    const Staging *staging;
    Strands strands;
    Units units;
    Unit **sorted;      /* In the order of the layout. */
    Row *first_sorted;  /* For each thread, and one past the last. */
    bool *has_residual; /* For each stage. */
} Tiler;

static void mark_injected_stages(void *context, Team team) {
    const Tiler *tiler = context;
    const ScheduleRequest *request = &tiler->ordering->request;
    const Range share = team_share(team, request->injected_count);
    for (int64_t index = share.begin; index < share.end; index++) {
        atomic_bool *mark =
            (atomic_bool *)&tiler->has_residual[tiler->staging->stage[request->injected[index]]];
        if (!*mark) *mark = true;
    }
}

/* Pieces whose backward steps come together lie together. */
static int compare_pieces(const Unit *a, const Unit *b) {
    const Timing *s = &a->timing, *t = &b->timing;
    if (s->forward != t->forward) return s->forward - t->forward;
    if (s->backward != t->backward) return t->backward - s->backward;
    return s->stage != t->stage ? s->stage - t->stage : t->residual - s->residual;
}

/* Within a piece, blocks keep their natural order, so neighbours stay near each other. */
static int compare_units(const void *first, const void *second) {
    const Unit *a = *(Unit *const *)first, *b = *(Unit *const *)second;
    const int order = compare_pieces(a, b);
    return order ? order : a->strand - b->strand;
}

static void sort_regions(void *context, Team team) {
    const Tiler *tiler = context;
    const Range share = team_share(team, tiler->schedule->threads);
    for (const Row *first = tiler->first_sorted + share.begin;
         first < tiler->first_sorted + share.end; first++)
        qsort(tiler->sorted + first[0], first[1] - first[0], sizeof(Unit *), compare_units);
}

static void sort_units(Tiler *tiler) {
    const int threads = tiler->schedule->threads;
    Unit *const begin = tiler->units.unit, *const end = begin + tiler->units.count;
    Row *first = memset(tiler->first_sorted, 0, memory_bytes(tiler->first_sorted));
    for (const Unit *unit = begin; unit < end; unit++) first[unit->thread + 2]++;
    for (int thread = 0; thread < threads; thread++) first[thread + 2] += first[thread + 1];
    for (Unit *unit = begin; unit < end; unit++) tiler->sorted[first[unit->thread + 1]++] = unit;
    threads_run(sort_regions, tiler);
}

/* Returns the positions that the pieces take. */
static double form_pieces(Tiler *tiler, Regions regions) {
    Schedule *schedule = tiler->schedule;
    units_time(&tiler->units, &tiler->strands, tiler->ordering, &regions, schedule->stages,
               tiler->has_residual);
    sort_units(tiler);
    schedule->tiles = regions.tiles;
    double positions = 0.0;
    for (int thread = 0, pieces = 0; thread < schedule->threads; thread++) {
        Unit **unit = tiler->sorted + tiler->first_sorted[thread];
        for (Unit **end = tiler->sorted + tiler->first_sorted[thread + 1]; unit < end; pieces++) {
            const Unit *first = *unit;
            Row blocks = 0, depth = 0;
            for (; unit < end && compare_pieces(first, *unit) == 0; blocks += (*unit++)->blocks) {
                (*unit)->piece = pieces;
                (*unit)->ordinal = blocks;
                if ((*unit)->depth > depth) depth = (*unit)->depth;
            }
            const Row bundles = (Row)groups_of(blocks, schedule->lanes);
            schedule->piece[pieces] = (Piece){.bundles = bundles, .depth = depth};
            schedule->timing[pieces] = first->timing;
            positions += (double)bundles * depth * schedule->lanes;
        }
        schedule->first_piece[thread + 1] = pieces;
    }
    return positions;
}

static void place_strands(void *context, Team team) {
    const Tiler *tiler = context;
    const Staging *staging = tiler->staging;
    const Units *units = &tiler->units;
    Unit **unit_of = memory_allocate(staging->stages, sizeof(Unit *));
    const Range share = team_share(team, tiler->strands.count);
    for (Row index = (Row)share.begin; index < share.end; index++) {
        const Strand strand = tiler->strands.strand[index];
        for (Row unit = units->first_unit[index]; unit < units->first_unit[index + 1]; unit++)
            unit_of[units->unit[unit].timing.stage] = &units->unit[unit];
        for (Row block = strand.first_block; block < strand.end_block; block++) {
            Unit *unit = unit_of[staging->stage[stretch_first(&staging->blocks, block)]];
            layout_place(tiler->schedule, staging, block, &tiler->schedule->piece[unit->piece],
                         unit->ordinal++);
        }
    }
    memory_release(unit_of);
}

static Tiler tiler_create(Schedule *schedule, const Ordering *ordering, const Staging *staging) {
    Tiler tiler = {schedule,
                   ordering,
                   staging,
                   .strands = strands_create(ordering, &staging->blocks),
                   .first_sorted = memory_allocate((size_t)schedule->threads + 2, sizeof(Row)),
                   .has_residual = memory_allocate(staging->stages, sizeof(bool))};
    tiler.units = units_create(&tiler.strands, staging);
    tiler.sorted = memory_allocate(tiler.units.count, sizeof(Unit *));
    if (uses(ordering->request.techniques, TECHNIQUE_INJECTED_RESIDUAL))
        threads_run(mark_injected_stages, &tiler);
    else
        memset(tiler.has_residual, schedule->forms_residual, staging->stages);
    return tiler;
}

static void tiler_destroy(Tiler *tiler) {
    strands_destroy(&tiler->strands);
    units_destroy(&tiler->units);
    memory_release(tiler->sorted);
    memory_release(tiler->first_sorted);
    memory_release(tiler->has_residual);
}

void lay_out_tiled(Schedule *schedule, const Ordering *ordering, const Staging *staging) {
    schedule->forms_residual = ordering->request.injected;
    Tiler tiler = tiler_create(schedule, ordering, staging);
    schedule->piece = memory_reserve(tiler.units.count * sizeof(Piece), 0);
    schedule->timing = memory_reserve(tiler.units.count * sizeof(Timing), 0);

    const double bundle_rows = (double)schedule->lanes * schedule->block_size;
    const double least_rows =
        LEAST_BUNDLES * fmin(schedule->block_size, LONG_BLOCK) * bundle_rows * schedule->stages;
    if (form_pieces(&tiler, regions_plan(ordering, least_rows)) >
        MOST_PADDING * ordering->graph->rows)
        form_pieces(&tiler, regions_plan(ordering, INFINITY));
    layout_reserve(schedule);
    threads_run(place_strands, &tiler);
    tiler_destroy(&tiler);
}
