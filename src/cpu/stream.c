#include "cpu/stream.h"

#include "machine/memory.h"
#include "ordering/slots.h"

#include <string.h>

/* A slice's columns, slot by slot. */
typedef struct {
    int count;
    Row column[MAX_ROW_ENTRIES][SLICE];
} Slots;

Stream stream_reserve(Row slices, Offset expected_entries) {
    const size_t slots = (size_t)slices * MAX_ROW_ENTRIES, expected = (size_t)expected_entries;
    const Cursor begin = {
        .run = memory_reserve(slots * sizeof(Run), 0),
        .index = memory_reserve(slots * SLICE * sizeof(Row), expected * sizeof(uint16_t)),
        .value = memory_reserve(slots * SLICE * sizeof(double), expected * sizeof(double)),
    };
    return (Stream){begin, begin};
}

/* Spreads a short row over the slots. Those that it skips keep a zero, at the pattern's column. */
static void align_row(Slots *slots, double *value, int lane, const Entries *row,
                      const Entries *pattern) {
    for (int slot = 0; slot < slots->count; slot++)
        slots->column[slot][lane] = pattern->column[slot];
    for (int entry = 0, slot = 0; entry < row->count; entry++, slot++) {
        slot =
            slot_for(row->column[entry], pattern->column, slot, slots->count - row->count + entry);
        slots->column[slot][lane] = row->column[entry];
        value[slot * SLICE + lane] = row->value[entry];
    }
}

static void fill_slots(Slots *slots, double *value, const Entries rows[SLICE]) {
    const Entries *pattern = rows;
    for (int lane = 1; lane < SLICE; lane++)
        if (rows[lane].count > pattern->count) pattern = &rows[lane];
    const int count = slots->count = pattern->count;
    for (int lane = 0; lane < SLICE; lane++) {
        if (rows[lane].count < count) {
            align_row(slots, value, lane, &rows[lane], pattern);
            continue;
        }
        for (int slot = 0; slot < count; slot++) {
            slots->column[slot][lane] = rows[lane].column[slot];
            value[slot * SLICE + lane] = rows[lane].value[slot];
        }
    }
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

void stream_settle(const Stream *stream) {
    const Cursor *begin = &stream->begin, *end = &stream->end;
    memory_settle(begin->run, (size_t)(end->run - begin->run) * sizeof(Run));
    memory_settle(begin->index, (size_t)(end->index - begin->index) * sizeof(uint16_t));
    memory_settle(begin->value, (size_t)(end->value - begin->value) * sizeof(double));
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
