/* `block`: blocks of consecutive rows in greedy colours. The rule of color_turns() orders the
 * colours, on the graph of the blocks, and a block is swept towards its injected end. */
#include "ordering/greedy.h"
#include "ordering/smoothers.h"

#include "base/memory.h"

enum {
    /* Each doubling costs about half an iteration, and makes the tiles coarser. */
    DEFAULT_BLOCK_SIZE = 2,
    /* The fewest bundles in a colour, which bounds the padding in its last one. */
    BUNDLES_PER_COLOR = 32,
    /* The colours to plan for before any are known. */
    EXPECTED_COLORS = 8,
    /* Injected rows that are looked at to choose the order. More make a steadier choice. */
    SAMPLES = 1021,
};

/* The user's wish is an upper limit: blocks too long for the level would fill lanes with zeros. */
static Row block_size(const Ordering *ordering) {
    const ScheduleRequest *request = &ordering->request;
    const int colors = request->colors > EXPECTED_COLORS ? request->colors : EXPECTED_COLORS;
    const Row longest = ordering->graph->rows / request->lanes / colors / BUNDLES_PER_COLOR;
    const Row usual = request->level == 0 ? DEFAULT_BLOCK_SIZE : 1;
    const Row wanted = request->block_size ? request->block_size : usual;
    return wanted <= longest ? wanted : longest > 1 ? longest : 1;
}

/* A LabelRule for --colors: blocks try that many colours in rotation. */
static int next_free_color(const Labelling *labelling, Row block, Row begin, Row end) {
    const int colors = labelling->ordering->request.colors;
    const uint64_t taken = colors_taken(labelling, begin, end, 0);
    for (int attempt = 0; attempt < colors; attempt++) {
        const int color = (int)(((int64_t)block + attempt) % colors);
        if (!(taken >> color & 1)) return color;
    }
    return lowest_free_color(labelling, block, begin, end);
}

/* An injected row, from an even spread of them. On the coarsest level any row stands in. */
static Row sample_row(const Ordering *ordering, int sample) {
    const ScheduleRequest *request = &ordering->request;
    if (!request->injected_count) return (Row)((int64_t)ordering->graph->rows * sample / SAMPLES);
    return request->injected[(int64_t)request->injected_count * sample / SAMPLES];
}

static Row block_of(const Staging *staging, Row row) {
    return stretch_from(&staging->blocks, row + 1) - 1;
}

/* Raises touches[c] to this block's number of neighbouring blocks of colour c. `seen_from` holds,
 * for each block, the `visit` that last counted it. */
static void count_touches(const Matrix *graph, const Staging *staging, Row block, int visit,
                          int *seen_from, int *touches) {
    int *count = memory_allocate(staging->stages, sizeof(int));
    const Row *first = &staging->blocks.first[block];
    seen_from[block] = visit;
    for (Offset entry = graph->start[first[0]]; entry < graph->start[first[1]]; entry++) {
        const Row column = graph->column[entry];
        if (column >= graph->rows || seen_from[block_of(staging, column)] == visit) continue;
        seen_from[block_of(staging, column)] = visit;
        const int color = staging->stage[column];
        if (++count[color] > touches[color]) touches[color] = count[color];
    }
    memory_release(count);
}

/* Injected rows lie in blocks of several colours, and the first one's colour goes last. */
static void put_injected_rows_last(const Ordering *ordering, Staging *staging) {
    int *seen_from = memory_allocate(staging->blocks.count, sizeof(int));
    int *touches = memory_allocate(staging->stages, sizeof(int));
    int *turn = memory_allocate(staging->stages, sizeof(int));
    int at_start = 0, at_end = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const Row row = sample_row(ordering, sample), block = block_of(staging, row);
        at_start += row == staging->blocks.first[block];
        at_end += row + 1 == staging->blocks.first[block + 1];
        if (staging->stage[row] == staging->stage[sample_row(ordering, 0)])
            count_touches(ordering->graph, staging, block, sample + 1, seen_from, touches);
    }
    staging->descends = ordering->request.injected_count && at_start > at_end;
    color_turns(staging->stages, touches, TURNS_BY_TOUCHES, turn);
    staging_reorder(staging, ordering->graph->rows, turn);
    memory_release(seen_from);
    memory_release(touches);
    memory_release(turn);
}

static Staging color_blocks(const Ordering *ordering, LabelRule *rule) {
    return staging_create(ordering, blocks_create(&ordering->texture, block_size(ordering)), rule);
}

Staging stage_by_block(const Ordering *ordering) {
    Staging staging = color_blocks(ordering, lowest_free_color);
    if (staging.stages < ordering->request.colors) {
        staging_destroy(&staging);
        staging = color_blocks(ordering, next_free_color);
    }
    if (staging.stages > 0) put_injected_rows_last(ordering, &staging);
    return staging;
}
