#include "machine/topology.h"

#include "base/memory.h"
#include "machine/cgroup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define CPU_FOLDER "%s/sys/devices/system/cpu/"

static double number_of(const char *root, int cpu, const char *name) {
    SystemFile file;
    system_file_read(&file, CPU_FOLDER "cpu%d/%s", root, cpu, name);
    return system_file_number(&file, "", 0);
}

#define CACHE_FOLDER CPU_FOLDER "cpu%d/cache/index%d/"

static void read_caches(Core *core, const char *root, int cpu) {
    SystemFile file;
    for (int i = 0; system_file_read(&file, CACHE_FOLDER "level", root, cpu, i); i++) {
        const int slot = (int)system_file_number(&file, "", 0) - FIRST_CACHE_LEVEL;
        system_file_read(&file, CACHE_FOLDER "type", root, cpu, i);
        if (slot < 0 || slot >= CACHE_LEVELS || strstr(file.text, "Instruction")) continue;
        system_file_read(&file, CACHE_FOLDER "size", root, cpu, i); /* Such as "1024K". */
        core->cache[slot].bytes = (size_t)system_file_number(&file, "", 0) << 10;
        system_file_read(&file, CACHE_FOLDER "shared_cpu_list", root, cpu, i);
        core->cache[slot].first_cpu = (int)system_file_number(&file, "", cpu);
    }
}

static Core core_of(const char *root, int cpu, const CpuSet *atoms) {
    SystemFile siblings;
    system_file_read(&siblings, CPU_FOLDER "cpu%d/topology/thread_siblings_list", root, cpu);
    Core core = {.cpus = cpu_set_parse(siblings.text),
                 .package = (int)number_of(root, cpu, "topology/physical_package_id"),
                 .kind = {.capacity = number_of(root, cpu, "cpu_capacity"),
                          .megahertz = number_of(root, cpu, "cpufreq/cpuinfo_max_freq") / 1000,
                          .is_small = cpu_set_has(atoms, cpu)}};
    cpu_set_add(&core.cpus, cpu);
    read_caches(&core, root, cpu);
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

bool topology_read(Topology *topology, const char *root) {
    SystemFile list;
    if (!system_file_read(&list, CPU_FOLDER "online", root)) return false;
    const CpuSet online = cpu_set_parse(list.text), atoms = topology_atom_cpus(root);
    *topology = (Topology){.allowed = allowed_cpus(root, &online)};
    topology->core = memory_allocate((size_t)cpu_set_count(&online), sizeof *topology->core);
    CpuSet listed = {0};
    for (int cpu = cpu_set_next(&online, 0); cpu >= 0; cpu = cpu_set_next(&online, cpu + 1)) {
        if (cpu_set_has(&listed, cpu)) continue;
        topology->core[topology->cores] = core_of(root, cpu, &atoms);
        cpu_set_unite(&listed, &topology->core[topology->cores++].cpus);
    }
    qsort(topology->core, (size_t)topology->cores, sizeof *topology->core, by_package);
    return true;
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
