/* Each thread copies its values in about the order of the rows, whatever the schedule's. So the CSR
 * matrix can be given up chunk by chunk, and its pages serve for the new one. */
#include "cpu/sparse/packing.h"

#include "base/memory.h"

#include <stdlib.h>

/* A chunk's columns should fill a huge page, since only whole ones can be given up. */
enum { CHUNK_SHIFT = 15 };

typedef struct {
    const Packing *packing;
    Row chunks;
    _Atomic Row *copied; /* For each chunk, its rows that are. */
} Copier;

typedef struct {
    Row row; /* In its first lane. */
    int segment;
} Visit;

static Row chunk_start(const Copier *copier, int64_t chunk) {
    const Row rows = copier->packing->level->matrix.rows;
    return chunk < copier->chunks ? (Row)(chunk << CHUNK_SHIFT) : rows;
}

static bool is_copied(const Copier *copier, Row chunk) {
    return chunk >= 0 && chunk < copier->chunks &&
           copier->copied[chunk] == chunk_start(copier, chunk + 1) - chunk_start(copier, chunk);
}

/* With its neighbours if they are done too, for the sake of the pages that they share. */
static void count_copied(const Copier *copier, Row chunk, Row rows) {
    copier->copied[chunk] += rows;
    if (!is_copied(copier, chunk)) return;
    const Matrix *matrix = &copier->packing->level->matrix;
    const Offset begin = matrix->start[chunk_start(copier, chunk - is_copied(copier, chunk - 1))];
    const Offset end = matrix->start[chunk_start(copier, chunk + 1 + is_copied(copier, chunk + 1))];
    memory_discard(matrix->column + begin, (size_t)(end - begin) * sizeof(Row));
    memory_discard(matrix->value + begin, (size_t)(end - begin) * sizeof(double));
}

static void copy_row(const Matrix *matrix, Row row, double *const target[PARTS]) {
    const uint32_t *where = (const uint32_t *)matrix->column;
    const double *value = matrix->value;
    for (Offset entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++)
        target[where[entry] % PARTS][(size_t)(where[entry] / PARTS) * SLICE] = value[entry];
}

static void copy_segment(const Copier *copier, const Portion *portion, const Segment *segment) {
    const Packing *packing = copier->packing;
    Mark lower = segment->lower, upper = segment->upper;
    Row chunk = 0, uncounted = 0;
    double elsewhere = 0.0;
    for (Row slice = segment->first_slice; slice < segment[1].first_slice; slice++) {
        for (int lane = 0; lane < SLICE; lane++) {
            const Row position = slice * SLICE + lane, row = packing->schedule->row[position];
            if (row < 0) continue;
            double *const target[PARTS] = {portion->lower.value + lower.value + lane,
                                           portion->upper.value + upper.value + lane,
                                           packing->packed->diagonal + position, &elsewhere};
            copy_row(&packing->level->matrix, row, target);
            if (row >> CHUNK_SHIFT != chunk && uncounted) count_copied(copier, chunk, uncounted);
            uncounted = row >> CHUNK_SHIFT == chunk ? uncounted + 1 : 1;
            chunk = row >> CHUNK_SHIFT;
        }
        stream_skip(&portion->lower, &lower);
        stream_skip(&portion->upper, &upper);
    }
    if (uncounted) count_copied(copier, chunk, uncounted);
}

static int by_row(const void *first, const void *second) {
    return ((const Visit *)first)->row - ((const Visit *)second)->row;
}

static void copy_portion(void *context, Team team) {
    const Copier *copier = context;
    const Portion *portion = &copier->packing->packed->portion[team.self];
    const Row *row = copier->packing->schedule->row;
    Visit *visit = memory_allocate(portion->segments, sizeof *visit);
    for (int index = 0; index < portion->segments; index++)
        visit[index] = (Visit){row[(size_t)portion->segment[index].first_slice * SLICE], index};
    qsort(visit, portion->segments, sizeof *visit, by_row);
    for (int index = 0; index < portion->segments; index++)
        copy_segment(copier, portion, &portion->segment[visit[index].segment]);
    memory_release(visit);
}

void pack_values(const Packing *packing) {
    const Row chunks = (Row)groups_of(packing->level->matrix.rows, 1 << CHUNK_SHIFT);
    Copier copier = {packing, chunks, memory_allocate(chunks, sizeof *copier.copied)};
    threads_run(copy_portion, &copier);
    memory_release(copier.copied);
}
