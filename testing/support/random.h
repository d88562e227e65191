/* Seeded random numbers for tests: a 64-bit linear congruential generator's upper bits. */
#pragma once

#include <stdint.h>

static inline uint32_t random_next(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static inline int32_t random_below(uint64_t *state, int32_t bound) {
    return (int32_t)(random_next(state) % (uint32_t)bound);
}

/* From -1 to 1. */
static inline double random_signed(uint64_t *state) {
    return random_next(state) / 2147483648.0 - 1.0;
}
