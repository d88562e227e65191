#include "cpu/sparse/stream.h"

#include "base/memory.h"
#include "ordering/slots.h"

#include <string.h>

/* A slice's columns, slot by slot. */
typedef struct {
    int count;
    Row column[MAX_ROW_ENTRIES][SLICE];
} Slots;

/* A stream has this much more address space than it should need, and grows by as much when it is
 * full. More makes copying rarer; less suits jobs whose address space is limited. */
static size_t with_headroom(size_t bytes) {
    return bytes + bytes / 4;
}

static void *reserve(size_t expected) {
    return memory_reserve(with_headroom(expected), expected);
}

Stream stream_create(Row slices, Offset expected_entries, bool short_indices) {
    const size_t entries = (size_t)expected_entries;
    const Cursor begin = {
        .run = reserve(slices * sizeof(Run)),
        .index = reserve(entries * (short_indices ? sizeof(uint16_t) : sizeof(Row))),
        .value = reserve(entries * sizeof(double)),
    };
    return (Stream){begin, begin};
}

/* Makes each array large enough for `spare_slots` more slots of any kind or, with none, exact. */
static void fit(Stream *stream, size_t spare_slots) {
    static const size_t SLOT_BYTES[] = {sizeof(Run), SLICE * sizeof(Row), SLICE * sizeof(double)};
    void *begin[] = {stream->begin.run, stream->begin.index, stream->begin.value};
    void *end[] = {stream->end.run, stream->end.index, stream->end.value};
    for (int array = 0; array < 3; array++) {
        const size_t used = (size_t)((char *)end[array] - (char *)begin[array]);
        const size_t needed = used + spare_slots * SLOT_BYTES[array];
        if (spare_slots && needed <= memory_bytes(begin[array])) continue;
        begin[array] = memory_resize(begin[array], spare_slots ? with_headroom(needed) : needed);
        end[array] = (char *)begin[array] + used;
    }
    *stream = (Stream){{begin[0], begin[1], begin[2]}, {end[0], end[1], end[2]}};
}

/* Where each of the pattern's entries is stored: by ascending column, which makes runs long. */
static void rank_entries(const Entries *pattern, int *rank) {
    for (int entry = 0; entry < pattern->count; entry++) {
        int below = 0;
        for (int other = 0; other < pattern->count; other++)
            below += pattern->column[other] < pattern->column[entry];
        rank[entry] = below;
    }
}

/* A short row is spread over the slots. Those that it skips keep a zero, at the pattern's column.
 */
static void fill_lane(Slots *slots, double *value, int lane, const Entries *row,
                      const Entries *pattern, const int *rank) {
    const int count = row->count, spare = pattern->count - count;
    for (int slot = 0; spare && slot < pattern->count; slot++)
        slots->column[rank[slot]][lane] = pattern->column[slot];
    for (int entry = 0, slot = 0; entry < count; entry++, slot++) {
        if (spare) slot = slot_for(row->column[entry], pattern->column, slot, entry + spare);
        slots->column[rank[slot]][lane] = row->column[entry];
        value[rank[slot] * SLICE + lane] = row->value[entry];
    }
}

static void fill_slots(Slots *slots, double *value, const Entries rows[SLICE]) {
    const Entries *pattern = rows;
    for (int lane = 1; lane < SLICE; lane++)
        if (rows[lane].count > pattern->count) pattern = &rows[lane];
    int rank[MAX_ROW_ENTRIES];
    rank_entries(pattern, rank);
    slots->count = pattern->count;
    for (int lane = 0; lane < SLICE; lane++)
        fill_lane(slots, value, lane, &rows[lane], pattern, rank);
}

/* The longest run that can start at this slot. */
static Run next_run(const Slots *slots, int first, bool short_indices) {
    Run run = {.base = INT32_MAX, .wide = !short_indices};
    Row run_high = 0;
    for (int slot = first; slot < slots->count; slot++, run.slots++) {
        Row low = INT32_MAX, high = 0;
        for (int lane = 0; lane < SLICE; lane++) {
            const Row column = slots->column[slot][lane];
            low = column < low ? column : low;
            high = column > high ? column : high;
        }
        const bool wide = !short_indices || high - low > UINT16_MAX;
        low = run.base < low ? run.base : low;
        high = run_high > high ? run_high : high;
        if (slot > first && (wide != run.wide || (!wide && high - low > UINT16_MAX))) break;
        run.wide = wide;
        run.base = low;
        run_high = high;
    }
    if (run.wide || run.slots == 0) run.base = 0;
    run.first = first == 0;
    run.last = first + run.slots == slots->count;
    return run;
}

static uint16_t *write_indices(uint16_t *index, const Row *column, Run run) {
    const size_t count = (size_t)run.slots * SLICE;
    if (run.wide) return (uint16_t *)memcpy(index, column, count * sizeof(Row)) + 2 * count;
    for (size_t entry = 0; entry < count; entry++)
        index[entry] = (uint16_t)(column[entry] - run.base);
    return index + count;
}

void stream_append(Stream *stream, const Entries rows[SLICE], bool short_indices) {
    fit(stream, MAX_ROW_ENTRIES);
    Cursor *end = &stream->end;
    Slots slots;
    fill_slots(&slots, end->value, rows);
    end->value += (size_t)slots.count * SLICE;
    int slot = 0;
    do {
        const Run run = *end->run++ = next_run(&slots, slot, short_indices);
        end->index =
            write_indices(end->index, (const Row *)slots.column + (size_t)slot * SLICE, run);
        slot += run.slots;
    } while (slot < slots.count);
}

void stream_settle(Stream *stream) {
    fit(stream, 0);
}

size_t stream_bytes(const Stream *stream) {
    return memory_bytes(stream->begin.run) + memory_bytes(stream->begin.index) +
           memory_bytes(stream->begin.value);
}

void stream_destroy(Stream *stream) {
    memory_release(stream->begin.run);
    memory_release(stream->begin.index);
    memory_release(stream->begin.value);
}
