#include "machine/topology.h"

#include "base/failure.h"
#include "base/memory.h"
#include "machine/system_file.h"

#include <errno.h>
#include <string.h>

/* An efficiency core's work in a cycle, against a performance core's: its vector units are half as
 * wide, and it shares its L2. Less leaves such cores idle more often. */
static const double SMALL_CORE_SPEED = 0.6;

Topology topology_load(const char *root) {
    Topology topology;
    if (!topology_read(&topology, root))
        fatal("Cannot read this node's cores from /sys/devices/system/cpu: %s.", strerror(errno));
    return topology;
}

void topology_destroy(Topology *topology) {
    memory_release(topology->core);
}

CpuSet topology_cores_of(const Topology *topology, const CpuSet *cpus) {
    CpuSet cores = {0};
    for (int core = 0; core < topology->cores; core++)
        if (cpu_sets_meet(&topology->core[core].cpus, cpus)) cpu_set_add(&cores, core);
    return cores;
}

CpuSet topology_cpus_of(const Topology *topology, const CpuSet *cores) {
    CpuSet cpus = {0};
    for (int core = 0; core < topology->cores; core++)
        if (cpu_set_has(cores, core)) cpu_set_unite(&cpus, &topology->core[core].cpus);
    return cpus;
}

int topology_distance(const Topology *topology, const CpuSet *a, const CpuSet *b) {
    const CpuSet a_cores = topology_cores_of(topology, a), b_cores = topology_cores_of(topology, b);
    if (cpu_sets_meet(&a_cores, &b_cores)) return 0;
    for (int i = cpu_set_next(&a_cores, 0); i >= 0; i = cpu_set_next(&a_cores, i + 1))
        for (int j = cpu_set_next(&b_cores, 0); j >= 0; j = cpu_set_next(&b_cores, j + 1))
            if (topology->core[i].package == topology->core[j].package) return 1;
    return 2;
}

double topology_speed(const Topology *topology, int core) {
    const CoreKind *own = &topology->core[core].kind;
    bool has_capacities = true, capacities_differ = false, has_clocks = true;
    for (int other = 0; other < topology->cores; other++) {
        const CoreKind *kind = &topology->core[other].kind;
        has_capacities &= kind->capacity > 0;
        capacities_differ |= kind->capacity != own->capacity;
        has_clocks &= kind->megahertz > 0;
    }
    /* Where Linux has no estimate, it gives every core the same capacity. */
    if (has_capacities && capacities_differ) return own->capacity;
    return (has_clocks ? own->megahertz : 1.0) * (own->is_small ? SMALL_CORE_SPEED : 1.0);
}

CpuSet topology_atom_cpus(const char *root) {
    SystemFile list;
    system_file_read(&list, "%s/sys/devices/cpu_atom/cpus", root);
    return cpu_set_parse(list.text);
}
