/* Lining up the rows of a slice, entry by entry, for the host and the GPU.
 *
 * A slice has as many slots as its longest row has entries, and that row is the pattern. A shorter
 * row must leave some slots empty. Leaving the right ones keeps each slot's columns close together,
 * so that they fit 16-bit offsets. Only column numbers decide. */
#pragma once

#include "base/types.h"

PORTABLE size_t slot_index_bytes(bool short_indices) {
    return short_indices ? sizeof(uint16_t) : sizeof(Row);
}

/* Whether a column is within a signed 16-bit offset of the pattern's. */
PORTABLE bool slot_is_near(Row column, Row pattern) {
    return column - pattern >= INT16_MIN && column - pattern <= INT16_MAX;
}

/* The slot for a row's next entry: the first from `first` to `last` whose pattern is near, or
 * `first` if none is. `last` leaves a slot for each of the row's later entries. */
PORTABLE int slot_for(Row column, const Row *pattern, int first, int last) {
    for (int slot = first; slot <= last; slot++)
        if (slot_is_near(column, pattern[slot])) return slot;
    return first;
}
