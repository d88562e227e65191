#include "cpu/sparse/stream.h"

#include "base/memory.h"
#include "ordering/slots.h"

#include <string.h>

SliceDraft draft_create(int longest_row) {
    SliceDraft draft = {.slot = memory_allocate(longest_row, sizeof *draft.slot)};
    for (int lane = 0; lane < SLICE; lane++)
        draft.lane[lane] = (Entries){.column = memory_allocate(longest_row, sizeof(Row)),
                                     .source = memory_allocate(longest_row, sizeof(int)),
                                     .slot = memory_allocate(longest_row, sizeof(int))};
    return draft;
}

void draft_destroy(SliceDraft *draft) {
    memory_release(draft->slot);
    for (int lane = 0; lane < SLICE; lane++) {
        memory_release(draft->lane[lane].column);
        memory_release(draft->lane[lane].source);
        memory_release(draft->lane[lane].slot);
    }
}

/* An array has this much more address space than it should need, and grows by as much when it is
 * full. More makes copying rarer; less suits jobs whose address space is limited. */
static size_t with_headroom(size_t bytes) {
    return bytes + bytes / 2;
}

void *stream_reserve(size_t expected) {
    return memory_reserve(with_headroom(expected), expected);
}

void *stream_room(void *array, size_t bytes) {
    return bytes <= memory_bytes(array) ? array : memory_resize(array, with_headroom(bytes));
}

Stream stream_create(Row slices, Offset expected_entries, bool short_indices) {
    return (Stream){.run = stream_reserve(2 * sizeof(SlotRun) * slices),
                    .index =
                        stream_reserve((size_t)expected_entries * slot_index_bytes(short_indices))};
}

double stream_footprint(double rows, double entries, bool short_indices) {
    const double runs_per_slice = short_indices ? 2.0 : 1.0;
    return entries * (double)(sizeof(double) + slot_index_bytes(short_indices)) +
           rows / SLICE * runs_per_slice * sizeof(SlotRun);
}

/* A short row is spread over the slots. Those that it skips keep a zero, at the pattern's column.
 */
static void fill_lane(Row (*slots)[SLICE], int lane, const Entries *row, const Entries *pattern) {
    const int count = row->count, spare = pattern->count - count;
    const Row *restrict column = row->column;
    int *restrict slot_of = row->slot;
    for (int slot = 0; spare && slot < count + spare; slot++)
        slots[slot][lane] = pattern->column[slot];
    for (int entry = 0, slot = 0; entry < count; entry++, slot++) {
        if (spare) slot = slot_for(column[entry], pattern->column, slot, entry + spare);
        slots[slot][lane] = column[entry];
        slot_of[entry] = slot;
    }
}

/* Returns the number of slots. */
static int fill_slots(const SliceDraft *draft) {
    const Entries *pattern = draft->lane;
    for (int lane = 1; lane < SLICE; lane++)
        if (draft->lane[lane].count > pattern->count) pattern = &draft->lane[lane];
    for (int lane = 0; lane < SLICE; lane++)
        fill_lane(draft->slot, lane, &draft->lane[lane], pattern);
    return pattern->count;
}

/* The longest run that can start with the first of these slots. */
static SlotRun next_run(const Row *column, int slots, bool short_indices) {
    if (slots > UINT8_MAX) slots = UINT8_MAX;
    SlotRun run = {.base = INT32_MAX, .wide = true};
    if (!short_indices) run.slots = (uint8_t)slots;
    for (Row run_high = 0; run.slots < slots; run.slots++, column += SLICE) {
        Row low = INT32_MAX, high = 0;
        for (int lane = 0; lane < SLICE; lane++) {
            low = column[lane] < low ? column[lane] : low;
            high = column[lane] > high ? column[lane] : high;
        }
        const bool wide = high - low > UINT16_MAX;
        low = run.base < low ? run.base : low;
        high = run_high > high ? run_high : high;
        if (run.slots && (wide != run.wide || (!wide && high - low > UINT16_MAX))) break;
        run.wide = wide;
        run.base = low;
        run_high = high;
    }
    if (run.wide) run.base = 0;
    return run;
}

static void append_run(Stream *stream, const Row *column, SlotRun run) {
    Mark *end = &stream->end;
    const int count = run.slots * SLICE, items = run.wide ? 2 * count : count;
    stream->run = stream_room(stream->run, (size_t)(end->run + 1) * sizeof(SlotRun));
    stream->index = stream_room(stream->index, (size_t)(end->index + items) * sizeof(uint16_t));
    uint16_t *index = stream->index + end->index;
    if (run.wide)
        memcpy(index, column, count * sizeof(Row));
    else
        for (int entry = 0; entry < count; entry++)
            index[entry] = (uint16_t)(column[entry] - run.base);
    stream->run[end->run] = run;
    *end = (Mark){end->run + 1, end->index + items, end->value + count};
}

void stream_append(Stream *stream, SliceDraft *draft, bool short_indices) {
    const int slots = fill_slots(draft);
    int slot = 0;
    do {
        const Row *column = (const Row *)(draft->slot + slot);
        SlotRun run = next_run(column, slots - slot, short_indices);
        run.first = slot == 0;
        slot += run.slots;
        run.last = slot == slots;
        append_run(stream, column, run);
    } while (slot < slots);
}

void stream_close(Stream *stream) {
    stream->run = memory_resize(stream->run, (size_t)stream->end.run * sizeof(SlotRun));
    stream->index = memory_resize(stream->index, (size_t)stream->end.index * sizeof(uint16_t));
    const size_t bytes = (size_t)stream->end.value * sizeof(double);
    stream->value = stream->value ? memory_resize(stream->value, bytes) : memory_allocate(bytes, 1);
}

double stream_bytes(Mark begin, Mark end) {
    return (double)(end.run - begin.run) * sizeof(SlotRun) +
           (double)(end.index - begin.index) * sizeof(uint16_t) +
           (double)(end.value - begin.value) * sizeof(double);
}

void stream_destroy(Stream *stream) {
    memory_release(stream->run);
    memory_release(stream->index);
    memory_release(stream->value);
}
