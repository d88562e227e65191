#include "cpu/sparse/request.h"

enum {
    /* For a thread whose cache the system does not tell. */
    UNKNOWN_CACHE = 2 << 20,
    /* The most that is taken without --cache. Larger tiles save little more, and a cache that seems
     * larger is most likely shared with other jobs or virtual machines. */
    LARGEST_CACHE = 16 << 20,
};

int64_t cpu_tile_cache(const Device *cpu, const Method *method) {
    if (method->cache) return method->cache;
    const size_t found = cpu->cache_per_thread ? cpu->cache_per_thread : UNKNOWN_CACHE;
    return found < LARGEST_CACHE ? (int64_t)found : LARGEST_CACHE;
}

ScheduleRequest cpu_request(const Cpu *cpu, const Method *method, int level, double global_rows) {
    return (ScheduleRequest){.smoother = method->smoother[level],
                             .level = level,
                             .lanes = SLICE,
                             .threads = cpu->threads,
                             .workers = cpu->threads,
                             .block_size = method->block_size,
                             .colors = method->colors,
                             .cache = cpu_tile_cache(&cpu->base, method),
                             .can_bypass_cache = cpu->can_bypass_cache,
                             .techniques = techniques_of(method),
                             .global_rows = global_rows};
}
