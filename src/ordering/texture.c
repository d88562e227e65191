#include "ordering/texture.h"

#include "base/memory.h"
#include "machine/threads.h"

typedef struct {
    const Matrix *graph;
    Row *gap; /* How far back each row's nearest earlier neighbour is; 0 if it has none. */
} Gaps;

static void find_gaps(void *context, Team team) {
    const Gaps *gaps = context;
    const Matrix *graph = gaps->graph;
    const Range share = team_share(team, graph->rows);
    for (Row row = (Row)share.begin; row < share.end; row++) {
        /* As unsigned numbers, the distances to later rows are huge. */
        uint32_t nearest = UINT32_MAX;
        for (Offset entry = graph->start[row]; entry < graph->start[row + 1]; entry++) {
            const uint32_t between = (uint32_t)(row - 1 - graph->column[entry]);
            nearest = between < nearest ? between : nearest;
        }
        gaps->gap[row] = nearest < (uint32_t)row ? (Row)nearest + 1 : 0;
    }
}

static Stretches stretches_reserve(Row limit) {
    return (Stretches){0, memory_reserve(((size_t)limit + 1) * sizeof(Row), 0)};
}

static Row longest_of(const Row *first, Row count) {
    Row longest = 1;
    for (Row index = 0; index < count; index++)
        if (first[index + 1] - first[index] > longest) longest = first[index + 1] - first[index];
    return longest;
}

Row stretches_longest(const Stretches *stretches) {
    return stretches->first ? longest_of(stretches->first, stretches->count) : 1;
}

Texture texture_create(const Matrix *graph) {
    Gaps gaps = {graph, memory_allocate(graph->rows, sizeof(Row))};
    threads_run(find_gaps, &gaps);
    Stretches chains = stretches_reserve(graph->rows);
    Row widest = 0;
    for (Row row = 0; row < graph->rows; row++) {
        if (gaps.gap[row] == 1) continue;
        chains.first[chains.count++] = row;
        if (gaps.gap[row] > widest) widest = gaps.gap[row];
    }
    Stretches sheets = stretches_reserve(chains.count);
    for (Row chain = 0; chain < chains.count; chain++) {
        const Row row = chains.first[chain];
        if (row == 0 || gaps.gap[row] > widest / 2) sheets.first[sheets.count++] = row;
    }
    chains.first[chains.count] = sheets.first[sheets.count] = graph->rows;
    memory_release(gaps.gap);
    return (Texture){chains, sheets};
}

void texture_destroy(Texture *texture) {
    memory_release(texture->chains.first);
    memory_release(texture->sheets.first);
}

/* Cuts `count` chains from `first` on into blocks. */
static void cut_sheet(Stretches *blocks, const Row *first, Row count, Row size) {
    const Row longest = longest_of(first, count);
    if (size >= longest) {
        const int parts = (int)groups_of(count, size / longest);
        for (int part = 0; part < parts; part++)
            blocks->first[blocks->count++] = first[team_share((Team){part, parts}, count).begin];
        return;
    }
    for (Row chain = 0; chain < count; chain++) {
        const Row length = first[chain + 1] - first[chain];
        const int parts = (int)groups_of(length, size);
        for (int part = 0; part < parts; part++)
            blocks->first[blocks->count++] =
                first[chain] + (Row)team_share((Team){part, parts}, length).begin;
    }
}

Stretches blocks_create(const Texture *texture, Row size) {
    const Row rows = texture->chains.first[texture->chains.count];
    Stretches blocks = stretches_reserve(rows);
    const Row *first = texture->chains.first;
    for (Row sheet = 0; sheet < texture->sheets.count; sheet++) {
        Row count = 0;
        while (first[count] < texture->sheets.first[sheet + 1]) count++;
        cut_sheet(&blocks, first, count, size);
        first += count;
    }
    blocks.first[blocks.count] = rows;
    return blocks;
}
