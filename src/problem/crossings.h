/* Turns global columns into local ones, for any matrix, on any device.
 *
 * A crossing is an entry whose column another rank owns. The pattern is symmetric, so a crossing
 * says both that this rank needs that column and that its owner needs this row. Threads note both
 * in sets as they meet them. Only when all are known can the halo be numbered, so until then the
 * entry holds a provisional column: ~slot, for its slot in the set of needed rows. */
#pragma once

#include "device/device.h"
#include "problem/halo.h"
#include "problem/matrix.h"
#include "problem/ownership.h"

/* A rank and a row in one number, which sorts by rank and then by row. Never 0. */
typedef unsigned long long RowKey;

/* Pointers are into the device's memory. */
typedef struct {
    int self;
    Row slots;      /* In each hash set; 0 if no entry crosses. */
    RowKey *needed; /* The owner of each off-rank column, with its row there. */
    RowKey *wanted; /* Each rank that needs one of this rank's rows, with that row. */
    Row *column;    /* The final column of each slot of `needed`. */
} Crossings;

/* `most` bounds the items that the halo receives, and those that it sends. */
Crossings crossings_create(Device *device, int self, Row most);
void crossings_destroy(Device *device, Crossings *crossings);
/* The most bytes that the sets, and planning from them, take at once. */
double crossings_footprint(double most);

/* Plans the halo of a matrix with this many rows, but for its injected rows, and fills `column`. */
Halo crossings_plan_halo(Device *device, const Crossings *crossings, Row rows);

PORTABLE RowKey row_key(int rank, Row row) {
    return (RowKey)(rank + 1) << 32 | (RowKey)row;
}

/* Writes `key` to the slot if that is empty. Returns the key that the slot then holds. */
PORTABLE RowKey claim_slot(RowKey *slot, RowKey key) {
#ifdef __CUDA_ARCH__
    RowKey found = *slot;
    if (!found) found = atomicCAS(slot, 0, key);
#else
    RowKey found = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (!found)
        __atomic_compare_exchange_n(slot, &found, key, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
    return found ? found : key;
}

/* The slot that holds `key`, which is added if it is new. Threads may call it at once. */
PORTABLE Row slot_of_key(RowKey *set, Row slots, RowKey key) {
    const RowKey hash = key * 0x9E3779B97F4A7C15 >> 32;
    Row slot = (Row)(hash * (RowKey)slots >> 32);
    while (claim_slot(&set[slot], key) != key) slot = slot + 1 < slots ? slot + 1 : 0;
    return slot;
}

/* The local or provisional column of an entry of `row`, whose global column is among `owned`. */
PORTABLE Row localize_entry(const Crossings *crossings, Row row, OwnedRows owned,
                            GlobalRow global) {
    const Row local = owned.first_local + (Row)(global - owned.first);
    if (owned.rank == crossings->self) return local;
    slot_of_key(crossings->wanted, crossings->slots, row_key(owned.rank, row));
    return ~slot_of_key(crossings->needed, crossings->slots, row_key(owned.rank, local));
}

/* Makes a row's provisional columns final. */
PORTABLE void settle_row(const Crossings *crossings, const Matrix *matrix, Row row) {
    for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
        if (matrix->column[entry] < 0)
            matrix->column[entry] = crossings->column[~matrix->column[entry]];
}
