/* Prefix sums and ranking on the device, for set-up. */
#pragma once

#include "gpu.cuh"

/* Replaces each of `count` numbers by the sum of those before it, and returns the last result.
 * Callers append a zero, so that this is the total. */
uint32_t exclusive_scan(Gpu *gpu, uint32_t *numbers, int64_t count);

/* The k below `count`, in the ascending order of key[k * stride]. The keys are distinct and below
 * `range`. */
Owned<Row> order_by_key(Gpu *gpu, Row count, const Row *key, int stride, Row range);
