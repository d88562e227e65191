#include "cpu/sparse/packing.h"

#include "base/memory.h"

/* Lists the entries that an extract takes from item `item` of its list. Returns their CSR row. */
typedef Row Selection(const Packing *packing, Row item, Entries *entries);

static Row select_coupling(const Packing *packing, Row item, Entries *entries) {
    const Matrix *matrix = &packing->level->matrix;
    const Row row = packing->level->halo.surface[item];
    const Row *column = matrix->column + matrix->start[row];
    for (int entry = 0; entry < matrix->start[row + 1] - matrix->start[row]; entry++)
        if (column[entry] >= matrix->rows)
            entries_add(entries, column[entry] - matrix->rows, entry);
    return row;
}

/* L for a residual from the sweep's sums, and otherwise L and U. */
static Row select_injected(const Packing *packing, Row item, Entries *entries) {
    const Matrix *matrix = &packing->level->matrix;
    const Row position = packing->packed->injection.fine[item];
    const Row row = packing->schedule->row[position];
    const Row *column = matrix->column + matrix->start[row];
    const int stage = timetable_at(&packing->timetable, position)->stage;
    for (int entry = 0; entry < matrix->start[row + 1] - matrix->start[row]; entry++) {
        if (column[entry] == row || column[entry] >= matrix->rows) continue;
        const Row place = packing->schedule->position[column[entry]];
        if (!uses(packing->techniques, TECHNIQUE_RESIDUAL_FROM_SUMS) ||
            timetable_at(&packing->timetable, place)->stage < stage)
            entries_add(entries, place, entry);
    }
    return row;
}

/* Appends the slice that starts with this item, and its values to those in `values`. */
static double *extract_slice(const Packing *packing, Extract *extract, Selection *select, Row first,
                             SliceDraft *draft, double *values) {
    const Matrix *matrix = &packing->level->matrix;
    Row row[SLICE] = {0};
    for (int lane = 0; lane < SLICE; lane++) {
        draft->lane[lane].count = 0;
        if (first + lane < extract->first + extract->count)
            row[lane] = select(packing, first + lane, &draft->lane[lane]);
    }
    const Offset start = extract->stream.end.value;
    stream_append(&extract->stream, draft, uses(packing->techniques, TECHNIQUE_SHORT_INDICES));
    values = stream_room(values, (size_t)extract->stream.end.value * sizeof(double));
    for (int lane = 0; lane < SLICE; lane++) {
        const Entries *entries = &draft->lane[lane];
        for (int entry = 0; entry < entries->count; entry++)
            values[start + (Offset)entries->slot[entry] * SLICE + lane] =
                matrix->value[matrix->start[row[lane]] + entries->source[entry]];
    }
    return values;
}

static Extract extract_rows(const Packing *packing, Range items, Selection *select) {
    const Matrix *matrix = &packing->level->matrix;
    const Row count = (Row)(items.end - items.begin);
    const Offset entries = count ? count * (matrix->start[matrix->rows] / matrix->rows) / 2 : 0;
    Extract extract = {stream_create((Row)groups_of(count, SLICE), entries,
                                     uses(packing->techniques, TECHNIQUE_SHORT_INDICES)),
                       (Row)items.begin, count};
    SliceDraft draft = draft_create(packing->longest_row);
    double *values = stream_reserve(entries * sizeof(double));
    for (Row first = extract.first; first < items.end; first += SLICE)
        values = extract_slice(packing, &extract, select, first, &draft, values);
    extract.stream.value = values;
    stream_close(&extract.stream);
    draft_destroy(&draft);
    return extract;
}

void pack_extracts(void *context, Team team) {
    const Packing *packing = context;
    Portion *portion = &packing->packed->portion[team.self];
    portion->coupling = extract_rows(packing, team_share(team, packing->level->halo.surface_count),
                                     select_coupling);
    const Injection *injection = &packing->packed->injection;
    const Row rows = packing->schedule->forms_residual ? 0 : injection->count;
    const Row begin = portion->segment[0].first_slice * SLICE;
    const Row end = portion->segment[portion->segments].first_slice * SLICE;
    const Range own = {count_below(injection->fine, rows, begin),
                       count_below(injection->fine, rows, end)};
    portion->injected = extract_rows(packing, own, select_injected);
}
