/* Writing the streams of slices.h. */
#pragma once

#include "cpu/sparse/slices.h"
#include "problem/matrix.h"

/* One row's entries in one part of the matrix. No column appears twice. */
typedef struct {
    int count;
    Row column[MAX_ROW_ENTRIES];
    double value[MAX_ROW_ENTRIES];
} Entries;

static inline void entries_add(Entries *entries, Row column, double value) {
    entries->column[entries->count] = column;
    entries->value[entries->count++] = value;
}

/* An empty stream that should come to hold about this many slices and entries. */
Stream stream_create(Row slices, Offset expected_entries, bool short_indices);

/* Appends a slice. Without `short_indices`, all its runs are wide. */
void stream_append(Stream *stream, const Entries rows[SLICE], bool short_indices);

/* Gives back the room that was not needed. */
void stream_settle(Stream *stream);

size_t stream_bytes(const Stream *stream);
void stream_destroy(Stream *stream);
