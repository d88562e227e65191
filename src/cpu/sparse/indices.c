#include "cpu/sparse/packing.h"
#include "cpu/sparse/waits.h"

enum {
    /* The schedule visits rows all over the CSR matrix, so they are fetched this far ahead, and
     * their offsets twice as far. */
    PREFETCH_ROWS = 16,
    COLUMNS_PER_LINE = 16,
};

/* One thread's work in hand. */
typedef struct {
    const Packing *packing;
    Row first;      /* Of its positions, */
    uint32_t owned; /* and their number. */
    const SegmentPlan *segment;
    WaitFinder waits;
    SliceDraft draft[PART_UPPER + 1];
} Indexer;

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
static inline __attribute__((always_inline)) void prefetch_rows(const Packing *packing,
                                                                Row position) {
    const Matrix *matrix = &packing->level->matrix;
    if (position >= packing->schedule->length - 2 * PREFETCH_ROWS) return;
    const Row far = packing->schedule->row[position + 2 * PREFETCH_ROWS];
    const Row near = packing->schedule->row[position + PREFETCH_ROWS];
    if (far >= 0) __builtin_prefetch(&matrix->start[far]);
    for (int line = 0; near >= 0 && line < 3; line++)
        __builtin_prefetch(&matrix->column[matrix->start[near]] + line * COLUMNS_PER_LINE);
}

static bool other_thread_goes_first(Indexer *indexer, Row place) {
    const SegmentPlan *other = timetable_at(&indexer->packing->timetable, place);
    waits_note(&indexer->waits, indexer->segment, other);
    return other->stage < indexer->segment->stage;
}

/* Sorts the entries of the row at this position into L and U. */
static void split_row(Indexer *indexer, Row position) {
    const Matrix *matrix = &indexer->packing->level->matrix;
    const Row *position_of = indexer->packing->schedule->position;
    const Row row = indexer->packing->schedule->row[position], rows = matrix->rows;
    Entries *lanes[] = {&indexer->draft[PART_LOWER].lane[position % SLICE],
                        &indexer->draft[PART_UPPER].lane[position % SLICE]};
    lanes[PART_LOWER]->count = lanes[PART_UPPER]->count = 0;
    if (row < 0) return; /* Padding. */
    Entries lower = *lanes[PART_LOWER], upper = *lanes[PART_UPPER];
    Row *column = matrix->column + matrix->start[row];
    const int count = (int)(matrix->start[row + 1] - matrix->start[row]);
    const Row first = indexer->first;
    const uint32_t owned = indexer->owned;
    for (int entry = 0; entry < count; entry++) {
        if (column[entry] == row || column[entry] >= rows) {
            column[entry] = column[entry] == row ? PART_DIAGONAL : PART_ELSEWHERE;
            continue;
        }
        const Row place = position_of[column[entry]];
        /* A thread's own positions ascend in the order of the forward sweep. */
        if ((uint32_t)(place - first) < owned ? place < position
                                              : other_thread_goes_first(indexer, place))
            entries_add(&lower, place, entry);
        else
            entries_add(&upper, place, entry);
    }
    lanes[PART_LOWER]->count = lower.count;
    lanes[PART_UPPER]->count = upper.count;
}

static void note_slots(const Matrix *matrix, Row row, Entries entries, Part part) {
    Row *column = matrix->column + matrix->start[row];
    for (int entry = 0; entry < entries.count; entry++)
        column[entries.source[entry]] = (Row)((uint32_t)entries.slot[entry] * PARTS + part);
}

static void index_slice(Indexer *indexer, Portion *portion, Row slice) {
    const Packing *packing = indexer->packing;
    for (Row position = slice * SLICE; position < (slice + 1) * SLICE; position++) {
        prefetch_rows(packing, position);
        split_row(indexer, position);
    }
    const Row *row = &packing->schedule->row[(size_t)slice * SLICE];
    for (Part part = PART_LOWER; part <= PART_UPPER; part++) {
        SliceDraft *draft = &indexer->draft[part];
        stream_append(part == PART_LOWER ? &portion->lower : &portion->upper, draft,
                      uses(packing->techniques, TECHNIQUE_SHORT_INDICES));
        for (int lane = 0; lane < SLICE; lane++)
            if (row[lane] >= 0)
                note_slots(&packing->level->matrix, row[lane], draft->lane[lane], part);
    }
}

static Stream create_stream(const Packing *packing, Row slices) {
    const Matrix *matrix = &packing->level->matrix;
    const double half = (double)(matrix->start[matrix->rows] - matrix->rows) / 2;
    const double share = slices ? (double)slices * SLICE / packing->schedule->length : 0.0;
    return stream_create(slices, (Offset)(share * half),
                         uses(packing->techniques, TECHNIQUE_SHORT_INDICES));
}

void pack_indices(void *context, Team team) {
    const Packing *packing = context;
    Portion *portion = &packing->packed->portion[team.self];
    Segment *segment = portion->segment;
    const Row slices = segment[portion->segments].first_slice - segment->first_slice;
    Indexer indexer = {packing,
                       segment->first_slice * SLICE,
                       (uint32_t)slices * SLICE,
                       packing->timetable.segment + packing->timetable.first_segment[team.self],
                       waits_start(portion, team.count),
                       {draft_create(packing->longest_row), draft_create(packing->longest_row)}};
    portion->lower = create_stream(packing, slices);
    portion->upper = create_stream(packing, slices);
    for (; segment < portion->segment + portion->segments; segment++, indexer.segment++) {
        for (Row slice = segment->first_slice; slice < segment[1].first_slice; slice++)
            index_slice(&indexer, portion, slice);
        segment[1].lower = portion->lower.end;
        segment[1].upper = portion->upper.end;
        waits_close_segment(&indexer.waits, indexer.segment);
    }
    stream_close(&portion->lower);
    stream_close(&portion->upper);
    waits_finish(&indexer.waits);
    draft_destroy(&indexer.draft[PART_LOWER]);
    draft_destroy(&indexer.draft[PART_UPPER]);
}
