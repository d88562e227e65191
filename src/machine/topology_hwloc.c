#include "machine/topology.h"

#include "base/memory.h"

#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

/* NULL if it fails. */
static hwloc_topology_t discover(enum hwloc_type_filter_e pci_devices) {
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0) return NULL;
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_PCI_DEVICE, pci_devices);
    /* Linux's files tell all that we use. Of these two, one would move every rank over every
     * core in turn, and the other would scan the buses again for the devices' names. */
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "pci");
    if (hwloc_topology_load(machine) == 0) return machine;
    hwloc_topology_destroy(machine);
    return NULL;
}

static CpuSet cpu_set_from(hwloc_const_cpuset_t bitmap) {
    CpuSet set;
    hwloc_bitmap_to_ulongs(bitmap, MAX_CPUS / CPUS_PER_WORD, set.word);
    return set;
}

static Cache cache_over(hwloc_topology_t machine, hwloc_obj_t core, hwloc_obj_type_t type) {
    hwloc_obj_t cache = hwloc_get_ancestor_obj_by_type(machine, type, core);
    return cache ? (Cache){cache->attr->cache.size, hwloc_bitmap_first(cache->cpuset)} : (Cache){0};
}

/* CPU kinds came with hwloc 2.4, and version 3 hands over their attributes in another way. */
static CoreKind kind_of(hwloc_topology_t machine, hwloc_obj_t core) {
    CoreKind kind = {0};
#if HWLOC_API_VERSION >= 0x20400 && HWLOC_API_VERSION < 0x30000
    const int number = hwloc_cpukinds_get_by_cpuset(machine, core->cpuset, 0);
    int efficiency = -1;
    unsigned count = 0;
    struct hwloc_info_s *info = NULL;
    if (number >= 0)
        hwloc_cpukinds_get_info(machine, (unsigned)number, NULL, &efficiency, &count, &info, 0);
    /* A kind with no attributes has only its rank to go by. */
    kind.is_small =
        count == 0 && efficiency >= 0 && efficiency < hwloc_cpukinds_get_nr(machine, 0) - 1;
    for (; count > 0; count--, info++) {
        if (strcmp(info->name, "LinuxCapacity") == 0) kind.capacity = strtod(info->value, NULL);
        if (strcmp(info->name, "FrequencyMaxMHz") == 0) kind.megahertz = strtod(info->value, NULL);
        if (strcmp(info->name, "CoreType") == 0)
            kind.is_small = strcmp(info->value, "IntelAtom") == 0;
    }
#else
    (void)machine, (void)core;
#endif
    return kind;
}

static Core core_from(hwloc_topology_t machine, hwloc_obj_t core) {
    hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_PACKAGE, core);
    return (Core){.cpus = cpu_set_from(core->cpuset),
                  .package = package ? (int)package->logical_index : 0,
                  .cache = {cache_over(machine, core, HWLOC_OBJ_L2CACHE),
                            cache_over(machine, core, HWLOC_OBJ_L3CACHE)},
                  .kind = kind_of(machine, core)};
}

bool topology_read(Topology *topology, const char *root) {
    hwloc_topology_t machine = discover(HWLOC_TYPE_FILTER_KEEP_NONE);
    if (!machine) return false;
    const int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
    *topology = (Topology){
        .cores = (int)hwloc_get_nbobjs_by_depth(machine, depth),
        .allowed = cpu_set_from(hwloc_topology_get_allowed_cpuset(machine)),
    };
    topology->core = memory_allocate((size_t)topology->cores, sizeof *topology->core);
    /* hwloc would take the cores' types from its x86 component. */
    const CpuSet atoms =
        hwloc_topology_is_thissystem(machine) ? topology_atom_cpus(root) : (CpuSet){0};
    for (int i = 0; i < topology->cores; i++) {
        topology->core[i] = core_from(machine, hwloc_get_obj_by_depth(machine, depth, (unsigned)i));
        topology->core[i].kind.is_small |= cpu_sets_meet(&topology->core[i].cpus, &atoms);
    }
    hwloc_topology_destroy(machine);
    return true;
}

void topology_locate_devices(const char *root, const char *const *bus_id, int count, CpuSet *near) {
    (void)root;
    hwloc_topology_t machine = discover(HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    for (int i = 0; i < count; i++) {
        hwloc_obj_t device = machine ? hwloc_get_pcidev_by_busidstring(machine, bus_id[i]) : NULL;
        near[i] = device ? cpu_set_from(hwloc_get_non_io_ancestor_obj(machine, device)->cpuset)
                         : (CpuSet){0};
    }
    if (machine) hwloc_topology_destroy(machine);
}
