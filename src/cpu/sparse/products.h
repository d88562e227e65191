/* A slice's product with x: the inner loop of every sparse kernel. */
#pragma once

#include "cpu/sparse/gather.h"

enum {
    REGISTERS = SLICE / WIDTH,
    /* How far ahead the matrix is fetched. It must cover the memory's latency, and still be in the
     * nearest cache when its turn comes. */
    PREFETCH_SLOTS = 96,
    PREFETCH_ROWS = 24, /* The same for the vectors. */
};

/* One value for each row of a slice. */
typedef struct {
    Vector part[REGISTERS];
} Slice;

/* A place between two slices of a stream. */
typedef struct {
    const SlotRun *run;
    const uint16_t *index;
    const double *value;
    bool bypasses_cache; /* What it reads should not stay there. */
} Cursor;

INLINE Cursor cursor_at(const Stream *stream, Mark mark, bool bypasses_cache) {
    return (Cursor){stream->run + mark.run, stream->index + mark.index, stream->value + mark.value,
                    bypasses_cache};
}

INLINE void prefetch_matrix(const void *address, bool bypasses_cache) {
    if (bypasses_cache)
        __builtin_prefetch(address, 0, 0);
    else
        __builtin_prefetch(address);
}

INLINE void add_run(Slice *sum, Cursor *at, const double *x, int slots, bool wide, int step,
                    bool bypasses_cache) {
    const int index_stride = wide ? 2 * SLICE : SLICE;
    for (int slot = 0; slot < slots; slot++) {
        if (step < 0) at->value -= SLICE, at->index -= index_stride;
        prefetch_matrix(at->value + step * PREFETCH_SLOTS * SLICE, bypasses_cache);
        prefetch_matrix(at->index + step * PREFETCH_SLOTS * index_stride, bypasses_cache);
        /* The next slices' columns in this slot mostly go on where this one's end. */
        __builtin_prefetch(x + index_at(at->index, 0, wide ? 32 : 16) + step * PREFETCH_ROWS);
        for (int part = 0; part < REGISTERS; part++) {
            const Vector operand = wide ? gather_wide(x, (const WideIndex *)at->index, part)
                                        : gather_narrow(x, at->index, part);
            sum->part[part] += load(at->value + part * WIDTH) * operand;
        }
        if (step > 0) at->value += SLICE, at->index += index_stride;
    }
}

INLINE Slice add_runs(Cursor *at, const double *x, int step, bool bypasses_cache) {
    Slice sum = {0};
    for (bool more = true; more;) {
        const SlotRun *run = step > 0 ? at->run++ : --at->run;
        if (run->wide)
            add_run(&sum, at, x, run->slots, true, step, bypasses_cache);
        else
            add_run(&sum, at, x + run->base, run->slots, false, step, bypasses_cache);
        more = !(step > 0 ? run->last : run->first);
    }
    return sum;
}

/* The product with x of the slice after the cursor or, with a step of -1, the one before it. */
INLINE Slice next_product(Cursor *at, const double *x, int step) {
    return at->bypasses_cache ? add_runs(at, x, step, true) : add_runs(at, x, step, false);
}

INLINE void prefetch_slice(const double *vector, size_t first_row, int step) {
    __builtin_prefetch(vector + first_row + step * PREFETCH_ROWS);
}
