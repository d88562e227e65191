#include "ordering/units.h"

#include "base/memory.h"
#include "machine/threads.h"

#include <math.h>
#include <string.h>

/* The steps that the cache must hold besides those by which a backward step trails. */
static const double SPARE_STEPS = 2.0;

typedef struct {
    const Strands *strands;
    const Staging *staging;
    Units units; /* Without `unit` while they are only counted. */
} Finder;

static void find_units(void *context, Team team) {
    const Finder *finder = context;
    const Staging *staging = finder->staging;
    const Units *units = &finder->units;
    /* For each stage: the latest strand that had it, plus 1, and its unit within that strand. */
    struct {
        Row strand, unit;
    } *latest = memory_allocate(staging->stages, sizeof *latest);
    const Range share = team_share(team, finder->strands->count);
    for (Row index = (Row)share.begin; index < share.end; index++) {
        const Strand strand = finder->strands->strand[index];
        Row count = 0;
        for (Row block = strand.first_block; block < strand.end_block; block++) {
            const Row begin = stretch_first(&staging->blocks, block);
            const int stage = staging->stage[begin];
            if (latest[stage].strand != index + 1)
                latest[stage].strand = index + 1, latest[stage].unit = count++;
            if (!units->unit) continue;
            Unit *unit = &units->unit[units->first_unit[index] + latest[stage].unit];
            const Row size = stretch_first(&staging->blocks, block + 1) - begin;
            unit->strand = index;
            unit->timing.stage = stage;
            unit->blocks++;
            if (size > unit->depth) unit->depth = size;
        }
        if (!units->unit) units->first_unit[index + 1] = count;
    }
    memory_release(latest);
}

Units units_create(const Strands *strands, const Staging *staging) {
    Finder finder = {strands, staging,
                     .units.first_unit = memory_allocate((size_t)strands->count + 1, sizeof(Row))};
    Units *units = &finder.units;
    threads_run(find_units, &finder);
    for (Row strand = 0; strand < strands->count; strand++)
        units->count = units->first_unit[strand + 1] += units->first_unit[strand];
    units->unit = memory_allocate(units->count, sizeof(Unit));
    threads_run(find_units, &finder);
    return *units;
}

void units_destroy(Units *units) {
    memory_release(units->unit);
    memory_release(units->first_unit);
}

typedef struct {
    const Units *units;
    const Strands *strands;
    Row *by_stage, *first; /* The units of stage s are those from by_stage[first[s]] on. */
    Moment *of_unit;       /* Of its latest step so far. */
    Moment *of_strand;     /* Of the latest step of any of its units, in the pass in hand. */
    int steps;
} Clock;

static void sort_by_stage(Clock *clock, int stages) {
    const Units *units = clock->units;
    Row *first = clock->first = memory_allocate((size_t)stages + 2, sizeof(Row));
    clock->by_stage = memory_allocate(units->count, sizeof(Row));
    for (Row unit = 0; unit < units->count; unit++) first[units->unit[unit].timing.stage + 2]++;
    for (int stage = 0; stage < stages; stage++) first[stage + 2] += first[stage + 1];
    for (Row unit = 0; unit < units->count; unit++)
        clock->by_stage[first[units->unit[unit].timing.stage + 1]++] = unit;
}

/* Holds a unit back until all its strand's neighbours are through, and returns that time. Tile and
 * step are raised apart, so that a unit put off to the next tile keeps its place in the step. */
static int await_neighbours(const Clock *clock, Row unit) {
    const Strand *strand = &clock->strands->strand[clock->units->unit[unit].strand];
    Moment *moment = &clock->of_unit[unit];
    for (Row index = 0; index < strand->neighbours; index++) {
        const Moment other = clock->of_strand[strand->neighbour[index]];
        if (other.tile > moment->tile) moment->tile = other.tile;
        if (other.step > moment->step) moment->step = other.step;
    }
    return moment->tile * clock->steps + moment->step;
}

static void time_sweep(const Clock *clock, int stages, bool forward) {
    for (int turn = 0; turn < stages; turn++) {
        const int stage = forward ? turn : stages - 1 - turn;
        const Row *begin = clock->by_stage + clock->first[stage];
        const Row *end = clock->by_stage + clock->first[stage + 1];
        for (const Row *unit = begin; unit < end; unit++) {
            Timing *timing = &clock->units->unit[*unit].timing;
            *(forward ? &timing->forward : &timing->backward) = await_neighbours(clock, *unit);
        }
        for (const Row *unit = begin; unit < end; unit++)
            clock->of_strand[clock->units->unit[*unit].strand] = clock->of_unit[*unit];
    }
}

static bool cache_spans(const Regions *regions, int steps) {
    return regions->cached_steps >=
           fmin(steps + SPARE_STEPS, (double)regions->tiles * regions->steps);
}

void units_time(Units *units, const Strands *strands, const Ordering *ordering,
                const Regions *regions, int stages, const bool *has_residual) {
    Clock clock = {units, strands, .of_unit = memory_allocate(units->count, sizeof(Moment)),
                   .of_strand = memory_allocate(strands->count, sizeof(Moment)),
                   .steps = regions->steps};
    sort_by_stage(&clock, stages);
    for (Row index = 0; index < units->count; index++) {
        Unit *unit = &units->unit[index];
        const Strand *strand = &strands->strand[unit->strand];
        const Row middle = strand->first_row + (strand->end_row - strand->first_row) / 2;
        unit->thread = regions_locate(regions, &ordering->texture, middle, &clock.of_unit[index]);
    }
    time_sweep(&clock, stages, true);
    memset(clock.of_strand, 0, memory_bytes(clock.of_strand));
    time_sweep(&clock, stages, false);
    for (Row index = 0; index < units->count; index++) {
        Timing *timing = &units->unit[index].timing;
        timing->residual = has_residual[timing->stage] ? await_neighbours(&clock, index) : NEVER;
        timing->stays_cached = cache_spans(regions, timing->backward - timing->forward);
        timing->residual_is_cached = cache_spans(regions, timing->residual - timing->backward);
    }
    memory_release(clock.by_stage);
    memory_release(clock.first);
    memory_release(clock.of_unit);
    memory_release(clock.of_strand);
}
