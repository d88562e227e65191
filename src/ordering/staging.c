#include "ordering/labelling.h"

#include "base/memory.h"
#include "machine/threads.h"

typedef struct {
    Labelling labelling;
    Stretches blocks;
    LabelRule *rule;
    int *labels; /* For each thread, one more than the largest that it gave. */
} Labeller;

/* Threads take sheets in turn, so each follows closely behind the one before it. */
static void label_sheets(void *context, Team team) {
    const Labeller *labeller = context;
    const Labelling *labelling = &labeller->labelling;
    const Stretches *sheets = &labelling->ordering->texture.sheets, *blocks = &labeller->blocks;
    int labels = 0;
    for (Row sheet = team.self; sheet < sheets->count; sheet += team.count) {
        const Row last = stretch_from(blocks, sheets->first[sheet + 1]);
        for (Row block = stretch_from(blocks, sheets->first[sheet]); block < last; block++) {
            const Row begin = stretch_first(blocks, block), end = stretch_first(blocks, block + 1);
            const int label = labeller->rule(labelling, block, begin, end);
            for (Row row = begin; row < end; row++)
                atomic_store_explicit(&labelling->label[row], label + 1, memory_order_relaxed);
            labels = label >= labels ? label + 1 : labels;
        }
    }
    labeller->labels[team.self] = labels;
}

typedef struct {
    int *stage;
    Row rows;
    const int *turn; /* NULL to take 1 off. */
} Renaming;

static void rename_share(void *context, Team team) {
    const Renaming renaming = *(Renaming *)context;
    const Range share = team_share(team, renaming.rows);
    int *stage = renaming.stage;
    for (int64_t row = share.begin; row < share.end; row++)
        stage[row] = renaming.turn ? renaming.turn[stage[row]] : stage[row] - 1;
}

Staging staging_create(const Ordering *ordering, Stretches blocks, LabelRule *rule) {
    const Row rows = ordering->graph->rows;
    Staging staging = {.blocks = blocks, .stage = memory_allocate(rows, sizeof(int))};
    Labeller labeller = {{ordering, (_Atomic int *)staging.stage},
                         blocks,
                         rule,
                         memory_allocate(threads_count(), sizeof(int))};
    threads_run(label_sheets, &labeller);
    threads_run(rename_share, &(Renaming){staging.stage, rows, NULL});
    for (int thread = 0; thread < threads_count(); thread++)
        if (labeller.labels[thread] > staging.stages) staging.stages = labeller.labels[thread];
    memory_release(labeller.labels);
    return staging;
}

void staging_reorder(Staging *staging, Row rows, const int *turn) {
    threads_run(rename_share, &(Renaming){staging->stage, rows, turn});
}

void staging_destroy(Staging *staging) {
    memory_release(staging->blocks.first);
    memory_release(staging->stage);
}
