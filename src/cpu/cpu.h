/* The host's cores as a device. */
#pragma once

#include "base/failure.h"
#include "device/device.h"

/* `instruction_set` is "auto" for the best that this processor runs, or one of those that this
 * build holds. Any other is refused, with NULL. Call it after the thread count is set. */
Device *cpu_create(const char *instruction_set, Refusal *refusal);

/* The names that this build holds and this processor runs, from 0 on; then NULL. */
const char *cpu_instruction_set(int index);

/* The bytes of cache that a thread's tiles fill, with this method. */
int64_t cpu_tile_cache(const Device *cpu, const Method *method);
