/* All three smoothers label blocks in natural order, each from its earlier neighbours' labels.
 * Threads take sheets in turn and wait for any label that is not there yet, so the result is the
 * sequential one on any number of threads. */
#include "ordering/staging.h"

#include "base/memory.h"
#include "machine/progress.h"
#include "machine/threads.h"
#include "ordering/color_rule.h"

enum {
    /* Bundles that each worker should get in each colour. More balance the workers better; fewer
     * mean longer blocks and fewer colours, so x is read less often. */
    BUNDLES_PER_WORKER = 4,
    /* The same for all workers together, which bounds the padding in a colour's last bundle. */
    BUNDLES_PER_COLOR = 32,
    /* The colours to plan for before any are known. */
    EXPECTED_COLORS = 8,
};

typedef struct {
    const Matrix *graph;
    const Texture *texture;
    Staging *staging;
    int cycle;          /* Blocks try this many colours in rotation; 1 is plain greedy colouring. */
    _Atomic int *label; /* For each row, its block's label plus 1; 0 until that is known. */
    int *labels;        /* For each thread, one more than the largest that it gave. */
    Row *longest;       /* Like Staging.before, the longest block in each share. */
} Labelling;

static int await_label(const Labelling *job, Row row) {
    int label = 0, polls = 0;
    while (!(label = atomic_load_explicit(&job->label[row], memory_order_relaxed)))
        progress_pause(&polls);
    return label - 1;
}

/* One more than the deepest earlier neighbour's. */
static int dependency_level(const Labelling *job, Row row) {
    const Matrix *graph = job->graph;
    int level = 0;
    for (Offset entry = graph->start[row], end = graph->start[row + 1]; entry < end; entry++) {
        if (graph->column[entry] >= row) continue;
        const int next = await_label(job, graph->column[entry]) + 1;
        level = next > level ? next : level;
    }
    return level;
}

static uint64_t colors_taken(const Labelling *job, Row begin, Row end, int first_color) {
    const Matrix *graph = job->graph;
    uint64_t taken = 0;
    for (Offset entry = graph->start[begin], last = graph->start[end]; entry < last; entry++)
        if (graph->column[entry] < begin)
            taken = color_take(taken, first_color, await_label(job, graph->column[entry]));
    return taken;
}

static int free_color(const Labelling *job, Row block, Row begin, Row end) {
    uint64_t taken = colors_taken(job, begin, end, 0);
    for (int attempt = 0; job->cycle > 1 && attempt < job->cycle; attempt++) {
        const int color = (block + attempt) % job->cycle;
        if (!(taken >> color & 1)) return color;
    }
    int first = 0;
    while (color_lowest_free(taken) == COLOR_WORD) {
        first += COLOR_WORD;
        taken = colors_taken(job, begin, end, first);
    }
    return first + color_lowest_free(taken);
}

/* The block that starts at this row, as one does at every sheet. */
static Row block_at(const Stretches *blocks, Row row) {
    return blocks->first ? count_below(blocks->first, blocks->count, row) : row;
}

static void label_sheets(void *context, Team team) {
    const Labelling *job = context;
    const Staging *staging = job->staging;
    const Stretches *sheets = &job->texture->sheets, *blocks = &staging->blocks;
    int labels = 0;
    for (Row sheet = team.self; sheet < sheets->count; sheet += team.count) {
        const Row last = block_at(blocks, sheets->first[sheet + 1]);
        for (Row block = block_at(blocks, sheets->first[sheet]); block < last; block++) {
            const Row begin = stretch_first(blocks, block), end = stretch_first(blocks, block + 1);
            const int label = staging->smoother == SMOOTHER_LEVEL
                                  ? dependency_level(job, begin)
                                  : free_color(job, block, begin, end);
            for (Row row = begin; row < end; row++)
                atomic_store_explicit(&job->label[row], label + 1, memory_order_relaxed);
            labels = label >= labels ? label + 1 : labels;
        }
    }
    job->labels[team.self] = labels;
}

static void label_blocks(Labelling *job) {
    memory_release(job->label);
    job->label = memory_allocate(job->graph->rows, sizeof *job->label);
    threads_run(label_sheets, job);
    job->staging->stages = 0;
    for (int thread = 0; thread < threads_count(); thread++)
        if (job->labels[thread] > job->staging->stages) job->staging->stages = job->labels[thread];
}

static void count_share(void *context, Team team) {
    const Labelling *job = context;
    const Staging *staging = job->staging;
    const size_t mine = (size_t)team.self * staging->stages;
    const Range share = team_share(team, staging->blocks.count);
    for (Row block = (Row)share.begin; block < share.end; block++) {
        const Row begin = stretch_first(&staging->blocks, block);
        const Row size = stretch_first(&staging->blocks, block + 1) - begin;
        int stage = await_label(job, begin);
        if (staging->smoother != SMOOTHER_LEVEL) stage = color_turn(stage, staging->stages);
        staging->stage[block] = stage;
        staging->before[mine + stage]++;
        if (size > job->longest[mine + stage]) job->longest[mine + stage] = size;
    }
}

static void measure_stages(Labelling *job) {
    Staging *staging = job->staging;
    const size_t cells = (size_t)threads_count() * staging->stages;
    staging->stage = memory_allocate(staging->blocks.count, sizeof(int));
    staging->width = memory_allocate(staging->stages, sizeof(Row));
    staging->depth = memory_allocate(staging->stages, sizeof(Row));
    staging->before = memory_allocate(cells, sizeof(Row));
    job->longest = memory_allocate(cells, sizeof(Row));
    threads_run(count_share, job);
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t stage = cell % staging->stages;
        const Row count = staging->before[cell];
        staging->before[cell] = staging->width[stage];
        staging->width[stage] += count;
        if (job->longest[cell] > staging->depth[stage]) staging->depth[stage] = job->longest[cell];
    }
    memory_release(job->longest);
}

static Row lesser(Row a, Row b) {
    return a < b ? a : b;
}

/* Chains are joined only at the user's wish, since that costs iterations. The wish is an upper
 * limit: blocks too long for the level would only fill lanes with zeros. */
static Row block_size(Row rows, const Texture *texture, ScheduleRequest request) {
    const int colors = request.colors > EXPECTED_COLORS ? request.colors : EXPECTED_COLORS;
    const Row slices_per_color = rows / request.lanes / colors;
    const Row balanced = slices_per_color / request.workers / BUNDLES_PER_WORKER;
    const Row wanted =
        request.block_size ? request.block_size : lesser(balanced, texture->longest_chain);
    const Row size = lesser(wanted, slices_per_color / BUNDLES_PER_COLOR);
    return size > 1 ? size : 1;
}

Staging staging_create(const Matrix *graph, const Texture *texture, ScheduleRequest request) {
    Staging staging = {.smoother = request.smoother, .blocks = {graph->rows, NULL}};
    const bool blocked = request.smoother == SMOOTHER_BLOCK;
    if (blocked) staging.blocks = blocks_create(texture, block_size(graph->rows, texture, request));
    Labelling job = {graph, texture, &staging, .cycle = 1,
                     .labels = memory_allocate(threads_count(), sizeof(int))};
    label_blocks(&job);
    if (blocked && staging.stages < request.colors) {
        job.cycle = request.colors;
        label_blocks(&job);
    }
    measure_stages(&job);
    memory_release(job.label);
    memory_release(job.labels);
    return staging;
}

void staging_destroy(Staging *staging) {
    memory_release(staging->blocks.first);
    memory_release(staging->stage);
    memory_release(staging->width);
    memory_release(staging->depth);
    memory_release(staging->before);
}
