/* Writing the streams of slices.h. */
#pragma once

#include "cpu/slices.h"
#include "problem/matrix.h"

/* One row's entries in one part of the matrix. */
typedef struct {
    int count;
    Row column[MAX_ROW_ENTRIES];
    double value[MAX_ROW_ENTRIES];
} Entries;

static inline void entries_add(Entries *entries, Row column, double value) {
    entries->column[entries->count] = column;
    entries->value[entries->count++] = value;
}

/* An empty stream with address space for this many slices, whose rows should hold about
 * `expected_entries` in all. Memory is taken only as it is written. */
Stream stream_reserve(Row slices, Offset expected_entries);

/* Appends a slice. Without `short_indices`, all its runs are wide. */
void stream_append(Stream *stream, const Entries rows[SLICE], bool short_indices);

/* Gives back the address space that was not written. */
void stream_settle(const Stream *stream);

size_t stream_bytes(const Stream *stream);
void stream_destroy(Stream *stream);
