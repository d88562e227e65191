#include "machine/cache.h"

#include "base/memory.h"

#include <math.h>

static double part_of(const Topology *topology, const double *load, int core, int slot) {
    const Cache *cache = &topology->core[core].cache[slot];
    double threads = 0.0;
    for (int other = 0; other < topology->cores; other++) {
        const Cache *theirs = &topology->core[other].cache[slot];
        if (theirs->bytes > 0 && theirs->first_cpu == cache->first_cpu) threads += load[other];
    }
    return (double)cache->bytes / fmax(threads, 1.0);
}

size_t cache_per_thread(const Topology *topology, const double *load, const CpuSet *cores) {
    double least = INFINITY;
    for (int core = cpu_set_next(cores, 0); core >= 0; core = cpu_set_next(cores, core + 1)) {
        double bytes = 0.0;
        for (int slot = 0; slot < CACHE_LEVELS; slot++)
            bytes += part_of(topology, load, core, slot);
        least = fmin(least, bytes);
    }
    return isinf(least) ? 0 : (size_t)round(least);
}

size_t cache_on_busy_node(void) {
    Topology topology;
    if (!topology_read(&topology, "")) return 0;
    double *load = memory_allocate((size_t)topology.cores, sizeof *load);
    for (int core = 0; core < topology.cores; core++) load[core] = 1.0;
    const CpuSet cores = topology_cores_of(&topology, &topology.allowed);
    const size_t bytes = cache_per_thread(&topology, load, &cores);
    memory_release(load);
    topology_destroy(&topology);
    return bytes;
}
