#include "machine/topology.h"

#include "base/memory.h"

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
