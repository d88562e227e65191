/* The index types and constants that every part shares. C and CUDA both compile this file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t Row;       /* A row or column of one rank, or a position in one of its vectors. */
typedef int64_t GlobalRow; /* A row of the whole problem. */
typedef int64_t Offset;    /* An entry of one rank's matrix. */

enum { LEVELS = 4 }; /* Grids in the V-cycle; level 0 is the finest. */

/* Marks per-row logic that is written once, for the host and the GPU. */
#ifdef __CUDACC__
#define PORTABLE static inline __host__ __device__
#else
#define PORTABLE static inline
#endif

/* The number of groups of `size` that hold `count` items. */
PORTABLE int64_t groups_of(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

/* How many items of an ascending list are below `value`. */
PORTABLE Row count_below(const Row *list, Row count, Row value) {
    Row low = 0, high = count;
    while (low < high) {
        const Row middle = low + (high - low) / 2;
        if (list[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
