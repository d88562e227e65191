/* What the CPU's sparse back end asks of a level's schedule. */
#pragma once

#include "cpu/host.h"
#include "ordering/request.h"

enum {
    /* For a thread whose cache the system does not tell. */
    UNKNOWN_CACHE = 2 << 20,
    /* The most that is taken without --cache. Larger tiles save little more, and a cache that seems
     * larger is most likely shared with other jobs or virtual machines. */
    LARGEST_CACHE = 12 << 20,
};

/* The caller adds the injection list, and whether the finest level is reordered. */
static inline ScheduleRequest cpu_request(const Cpu *cpu, const Method *method, int level) {
    const size_t found = cpu->base.cache_per_thread ? cpu->base.cache_per_thread : UNKNOWN_CACHE;
    const int64_t usual = found < LARGEST_CACHE ? (int64_t)found : LARGEST_CACHE;
    return (ScheduleRequest){.smoother = method->smoother[level],
                             .level = level,
                             .lanes = SLICE,
                             .threads = cpu->threads,
                             .workers = cpu->threads,
                             .block_size = method->block_size,
                             .colors = method->colors,
                             .cache = method->cache ? method->cache : usual,
                             .techniques = techniques_of(method)};
}
