/* Lays a staging out: deals each stage's bundles to the threads, and gives each row its position.
 */
#include "ordering/schedule.h"

#include "base/failure.h"
#include "base/memory.h"
#include "machine/threads.h"
#include "ordering/choice.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Schedule *schedule;
    const Staging *staging;
} Placing;

static Row bundles_in(const Placing *job, int stage) {
    return (Row)groups_of(job->staging->width[stage], job->schedule->lanes);
}

static void deal_pieces(const Placing *job) {
    Schedule *schedule = job->schedule;
    int64_t slices = 0;
    Piece *piece = schedule->piece;
    for (int thread = 0; thread < schedule->threads; thread++) {
        for (int stage = 0; stage < schedule->stages; stage++, piece++) {
            const Range share =
                team_share((Team){thread, schedule->threads}, bundles_in(job, stage));
            *piece =
                (Piece){(Row)slices, (Row)(share.end - share.begin), job->staging->depth[stage]};
            slices += (int64_t)piece->bundles * piece->depth;
            if (piece->depth > schedule->block_size) schedule->block_size = piece->depth;
        }
    }
    if (slices * schedule->lanes > INT32_MAX)
        fatal("With its padding, this smoother's order has more than 2^31 rows. Use more ranks.");
    schedule->length = (Row)(slices * schedule->lanes);
}

static void mark_padding(void *context, Team team) {
    const Schedule *schedule = ((Placing *)context)->schedule;
    const Range share = team_share(team, schedule->length);
    memset(schedule->row + share.begin, -1, (size_t)(share.end - share.begin) * sizeof(Row));
}

/* The position of the first row of a stage's block number `ordinal`. */
static Row block_position(const Placing *job, int stage, Row ordinal) {
    const Schedule *schedule = job->schedule;
    const Row bundle = ordinal / schedule->lanes, bundles = bundles_in(job, stage);
    /* The inverse of team_share(). */
    const int thread = (int)(((bundle + 1LL) * schedule->threads - 1) / bundles);
    const Row first = (Row)team_share((Team){thread, schedule->threads}, bundles).begin;
    const Piece *piece = &schedule->piece[(size_t)thread * schedule->stages + stage];
    return (piece->first_slice + (bundle - first) * piece->depth) * schedule->lanes +
           ordinal % schedule->lanes;
}

/* Within a stage, blocks keep their natural order, so neighbours stay near each other. */
static void place_share(void *context, Team team) {
    const Placing *job = context;
    const Schedule *schedule = job->schedule;
    const Stretches *blocks = &job->staging->blocks;
    Row *ordinal = job->staging->before + (size_t)team.self * schedule->stages;
    const Range share = team_share(team, blocks->count);
    for (Row block = (Row)share.begin; block < share.end; block++) {
        const int stage = job->staging->stage[block];
        Row position = block_position(job, stage, ordinal[stage]++);
        for (Row row = stretch_first(blocks, block); row < stretch_first(blocks, block + 1);
             row++) {
            schedule->position[row] = position;
            schedule->row[position] = row;
            position += schedule->lanes;
        }
    }
}

Schedule schedule_create(const Matrix *graph, ScheduleRequest request) {
    Staging staging = choose_staging(graph, request);
    Schedule schedule = {
        .smoother = staging.smoother,
        .lanes = request.lanes,
        .threads = request.threads,
        .stages = staging.stages,
        .position = memory_allocate(graph->rows, sizeof(Row)),
        .piece = memory_allocate((size_t)request.threads * staging.stages, sizeof(Piece)),
    };
    Placing job = {&schedule, &staging};
    deal_pieces(&job);
    schedule.row = memory_allocate(schedule.length, sizeof(Row));
    threads_run(mark_padding, &job);
    threads_run(place_share, &job);
    staging_destroy(&staging);
    return schedule;
}

void schedule_destroy(Schedule *schedule) {
    memory_release(schedule->position);
    memory_release(schedule->row);
    memory_release(schedule->piece);
}

void schedule_describe(const Schedule *schedule, char *text, size_t size) {
    if (schedule->smoother == SMOOTHER_BLOCK)
        snprintf(text, size, "%d colours, block size %d", schedule->stages, schedule->block_size);
    else
        snprintf(text, size, "%d %s", schedule->stages,
                 schedule->smoother == SMOOTHER_LEVEL ? "stages" : "colours");
}
