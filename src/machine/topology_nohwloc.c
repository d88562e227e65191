#include "machine/topology.h"

#include "base/failure.h"
#include "base/memory.h"
#include "machine/cgroup.h"

#include <ctype.h>
#include <stdlib.h>

#define CPU_FOLDER "%s/sys/devices/system/cpu/"

static Core core_of(const char *root, int cpu) {
    SystemFile siblings, package;
    system_file_read(&siblings, CPU_FOLDER "cpu%d/topology/thread_siblings_list", root, cpu);
    system_file_read(&package, CPU_FOLDER "cpu%d/topology/physical_package_id", root, cpu);
    Core core = {cpu_set_parse(siblings.text), (int)system_file_number(&package, "", 0)};
    cpu_set_add(&core.cpus, cpu);
    return core;
}

/* Some firmware numbers the cores of the packages by turns. */
static int by_package(const void *first, const void *second) {
    const Core *a = first, *b = second;
    if (a->package != b->package) return a->package - b->package;
    return cpu_set_next(&a->cpus, 0) - cpu_set_next(&b->cpus, 0);
}

/* In cgroup v2, a group without the controller has its nearest ancestor's set. */
static CpuSet allowed_cpus(const char *root, const CpuSet *online) {
    Cgroup group;
    for (bool more = cgroup_find(&group, root, "cpuset"); more; more = cgroup_ascend(&group)) {
        const SystemFile list =
            cgroup_read(&group, "cpuset.effective_cpus", "cpuset.cpus.effective");
        if (list.text[0]) return cpu_set_parse(list.text);
    }
    return *online;
}

Topology topology_load(const char *root) {
    SystemFile list;
    if (!system_file_read(&list, CPU_FOLDER "online", root))
        fatal("Cannot read " CPU_FOLDER "online, which lists this node's cores.", root);
    const CpuSet online = cpu_set_parse(list.text);
    Topology topology = {.allowed = allowed_cpus(root, &online)};
    topology.core = memory_allocate((size_t)cpu_set_count(&online), sizeof *topology.core);
    CpuSet listed = {0};
    for (int cpu = cpu_set_next(&online, 0); cpu >= 0; cpu = cpu_set_next(&online, cpu + 1)) {
        if (cpu_set_has(&listed, cpu)) continue;
        topology.core[topology.cores] = core_of(root, cpu);
        cpu_set_unite(&listed, &topology.core[topology.cores++].cpus);
    }
    qsort(topology.core, (size_t)topology.cores, sizeof *topology.core, by_package);
    return topology;
}

void topology_locate_devices(const char *root, const char *const *bus_id, int count, CpuSet *near) {
    for (int i = 0; i < count; i++) {
        /* CUDA spells an address in capitals, and Linux does not. */
        char address[32] = "";
        for (size_t at = 0; bus_id[i][at] && at + 1 < sizeof address; at++)
            address[at] = (char)tolower((unsigned char)bus_id[i][at]);
        SystemFile list;
        system_file_read(&list, "%s/sys/bus/pci/devices/%s/local_cpulist", root, address);
        near[i] = cpu_set_parse(list.text);
    }
}
