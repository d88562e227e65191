/* Sliced storage for one part of a matrix.
 *
 * A slice is WARP rows, one to a thread, stored slot by slot so that a warp reads whole lines. Each
 * nonzero has its value and its own index: in a narrow slice, a 16-bit offset from the slot's
 * base; in a wide one, a 32-bit column. */
#pragma once

#include "gpu.cuh"

/* Colouring and packing give each entry of a row one lane of a warp. */
enum { MOST_ROW_ENTRIES = WARP };

/* The indices of empty slots. These read nothing, so they cannot race with a sweep's writes. */
enum { NO_OFFSET = INT16_MIN, NO_COLUMN = -1 };

constexpr size_t NARROW_SLOT_BYTES = WARP * (sizeof(double) + sizeof(int16_t)) + sizeof(Row);
constexpr size_t WIDE_SLOT_BYTES = WARP * (sizeof(double) + sizeof(Row));

/* What kernels see. Per-entry arrays hold WARP items for each slot. */
struct Sliced {
    uint32_t *start;      /* For each slice and the end: the slots before it. */
    uint32_t *wide_start; /* Likewise, counting only wide slices. */
    double *value;
    Row *base;       /* For each slot. */
    int16_t *offset; /* For the narrow slices' entries. */
    Row *column;     /* For the wide slices' entries. */
};

/* One row's way into those arrays. Its entries lie WARP items apart. */
struct SlicedRow {
    int width;
    bool is_wide;
    double *value;
    Row *base;
    int16_t *offset;
    Row *column;
};

__device__ __forceinline__ SlicedRow sliced_row(const Sliced &part, Row place) {
    const uint32_t slice = (uint32_t)place / WARP, lane = (uint32_t)place % WARP;
    const uint32_t slot = part.start[slice], wide_slot = part.wide_start[slice];
    return {.width = (int)(part.start[slice + 1] - slot),
            .is_wide = part.wide_start[slice + 1] != wide_slot,
            .value = part.value + (Offset)slot * WARP + lane,
            .base = part.base + slot,
            .offset = part.offset + (Offset)(slot - wide_slot) * WARP + lane,
            .column = part.column + (Offset)wide_slot * WARP + lane};
}
