#include "ordering/schedule.h"

#include "base/memory.h"
#include "base/text.h"
#include "ordering/choice.h"
#include "ordering/layout.h"
#include "ordering/regions.h"
#include "ordering/smoothers.h"

Schedule schedule_create(const Matrix *graph, ScheduleRequest request) {
    Ordering ordering = {graph, texture_create(graph), request};
    Staging staging = choose_staging(&ordering);
    Schedule schedule = {
        .smoother = ordering.request.smoother,
        .lanes = request.lanes,
        .threads = request.threads,
        .stages = staging.stages,
        .block_size = stretches_longest(&staging.blocks),
        .outgrows_cache = graph->rows && !fits_cache(graph->rows, mean_row_length(graph), request),
        .position = memory_allocate(graph->rows, sizeof(Row)),
        .first_piece = memory_allocate((size_t)request.threads + 1, sizeof(int)),
    };
    if (request.cache && graph->rows && !smoother_traits(schedule.smoother)->keeps_natural_order)
        lay_out_tiled(&schedule, &ordering, &staging);
    else
        lay_out_stagewise(&schedule, &ordering, &staging);
    staging_destroy(&staging);
    texture_destroy(&ordering.texture);
    return schedule;
}

void schedule_destroy(Schedule *schedule) {
    memory_release(schedule->position);
    memory_release(schedule->row);
    memory_release(schedule->first_piece);
    memory_release(schedule->piece);
    memory_release(schedule->timing);
}

void schedule_describe(const Schedule *schedule, char *text, size_t size) {
    const SmootherTraits *traits = smoother_traits(schedule->smoother);
    snprintf(text, size, "%d %s", schedule->stages, traits->stage_name);
    if (traits->has_blocks) text_append(text, size, ", block size %d", schedule->block_size);
    if (schedule->tiles > 1) text_append(text, size, ", %d tiles a thread", schedule->tiles);
}
