/* Writing the streams of slices.h. A stream's indices are written first; its values follow once
 * their number is known. */
#pragma once

#include "cpu/sparse/slices.h"

/* One row's entries in one part of the matrix. No column appears twice. */
typedef struct {
    int count;
    Row *column;
    int *source; /* For the caller: where each is in the CSR row. */
    int *slot;   /* Set by stream_append(). */
} Entries;

/* Room for the rows of a slice. */
typedef struct {
    Entries lane[SLICE];
    Row (*slot)[SLICE];
} SliceDraft;

SliceDraft draft_create(int longest_row);
void draft_destroy(SliceDraft *draft);

static inline void entries_add(Entries *entries, Row column, int source) {
    entries->column[entries->count] = column;
    entries->source[entries->count++] = source;
}

/* An empty stream that should come to hold about this many slices and entries. */
Stream stream_create(Row slices, Offset expected_entries, bool short_indices);

/* Appends a slice's indices. Without `short_indices`, all its runs are wide. */
void stream_append(Stream *stream, SliceDraft *draft, bool short_indices);

/* An array that should come to hold about this many bytes, and the same with room for `bytes`. */
void *stream_reserve(size_t expected);
void *stream_room(void *array, size_t bytes);

/* Gives back the room that was not needed. Unless the stream has its values, allocates zeros. */
void stream_close(Stream *stream);

/* Moves a mark past one slice, in its runs and values only. */
static inline void stream_skip(const Stream *stream, Mark *mark) {
    do mark->value += stream->run[mark->run].slots * SLICE;
    while (!stream->run[mark->run++].last);
}

/* Between two marks. */
double stream_bytes(Mark begin, Mark end);
/* Predicted, for this many rows and entries, padding included. */
double stream_footprint(double rows, double entries, bool short_indices);

void stream_destroy(Stream *stream);
