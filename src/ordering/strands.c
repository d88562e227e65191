#include "ordering/strands.h"

#include "base/memory.h"
#include "machine/threads.h"

/* Shorter strands let threads share a graph that is one long chain; longer ones keep lines whole,
 * which keeps the tiles shallow. */
enum { LONGEST_STRAND = 2048 };

typedef struct {
    const Matrix *graph;
    Strands strands;
    Row *strand_of; /* For each row. */
} Linker;

static Strands cut_strands(const Stretches *chains, const Stretches *blocks) {
    const size_t most = chains->count + (size_t)chains->first[chains->count] / LONGEST_STRAND;
    Strands strands = {.strand = memory_allocate(most, sizeof(Strand))};
    for (Row chain = 0, block = 0; chain < chains->count; chain++) {
        const int64_t chain_end = chains->first[chain + 1];
        for (int64_t row = chains->first[chain]; row < chain_end; row += LONGEST_STRAND) {
            const Row end = stretch_from(
                blocks, (Row)(row + LONGEST_STRAND < chain_end ? row + LONGEST_STRAND : chain_end));
            if (end == block) continue;
            strands.strand[strands.count++] = (Strand){.first_block = block,
                                                       .end_block = end,
                                                       .first_row = stretch_first(blocks, block),
                                                       .end_row = stretch_first(blocks, end)};
            block = end;
        }
    }
    return strands;
}

static void number_rows(void *context, Team team) {
    const Linker *linker = context;
    const Range share = team_share(team, linker->strands.count);
    for (Row index = (Row)share.begin; index < share.end; index++) {
        const Strand strand = linker->strands.strand[index];
        for (Row row = strand.first_row; row < strand.end_row; row++)
            linker->strand_of[row] = index;
    }
}

/* A thread's lists start where its rows' entries do, so they cannot reach the next thread's. */
static void list_neighbours(void *context, Team team) {
    const Linker *linker = context;
    const Matrix graph = *linker->graph;
    const Row *strand_of = linker->strand_of;
    const Range share = team_share(team, linker->strands.count);
    if (share.begin == share.end) return;
    Row *listed_by = memory_reserve(linker->strands.count * sizeof(Row), 0);
    Row *next = linker->strands.lists + graph.start[linker->strands.strand[share.begin].first_row];
    for (Row index = (Row)share.begin; index < share.end; index++) {
        Strand *strand = &linker->strands.strand[index];
        strand->neighbour = next;
        const Row *column = graph.column + graph.start[strand->first_row];
        for (const Row *end = graph.column + graph.start[strand->end_row]; column < end; column++) {
            if (*column >= graph.rows || listed_by[strand_of[*column]] == index + 1) continue;
            *next = strand_of[*column];
            listed_by[*next++] = index + 1;
        }
        strand->neighbours = (Row)(next - strand->neighbour);
    }
    memory_release(listed_by);
}

Strands strands_create(const Ordering *ordering, const Stretches *blocks) {
    const Matrix *graph = ordering->graph;
    Linker linker = {graph, cut_strands(&ordering->texture.chains, blocks),
                     memory_allocate(graph->rows, sizeof(Row))};
    linker.strands.lists = memory_reserve((size_t)graph->start[graph->rows] * sizeof(Row), 0);
    threads_run(number_rows, &linker);
    threads_run(list_neighbours, &linker);
    memory_release(linker.strand_of);
    return linker.strands;
}

void strands_destroy(Strands *strands) {
    memory_release(strands->strand);
    memory_release(strands->lists);
}
