#include "machine/topology.h"

#include "base/failure.h"
#include "base/memory.h"

#include <errno.h>
#include <hwloc.h>
#include <string.h>

static hwloc_topology_t discover(enum hwloc_type_filter_e pci_devices) {
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0) fatal("hwloc cannot start: %s.", strerror(errno));
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_PCI_DEVICE, pci_devices);
    /* The Linux component finds all that we use. Of these two, one would move every rank over every
     * core in turn, and the other would scan the buses again for the devices' names. */
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "pci");
    if (hwloc_topology_load(machine) != 0)
        fatal("hwloc cannot read this node's topology: %s.", strerror(errno));
    return machine;
}

static CpuSet cpu_set_from(hwloc_const_cpuset_t bitmap) {
    CpuSet set;
    hwloc_bitmap_to_ulongs(bitmap, MAX_CPUS / CPUS_PER_WORD, set.word);
    return set;
}

Topology topology_load(const char *root) {
    (void)root;
    hwloc_topology_t machine = discover(HWLOC_TYPE_FILTER_KEEP_NONE);
    const int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
    Topology topology = {
        .cores = (int)hwloc_get_nbobjs_by_depth(machine, depth),
        .allowed = cpu_set_from(hwloc_topology_get_allowed_cpuset(machine)),
    };
    topology.core = memory_allocate((size_t)topology.cores, sizeof *topology.core);
    for (int i = 0; i < topology.cores; i++) {
        hwloc_obj_t core = hwloc_get_obj_by_depth(machine, depth, (unsigned)i);
        hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_PACKAGE, core);
        topology.core[i].cpus = cpu_set_from(core->cpuset);
        topology.core[i].package = package ? (int)package->logical_index : 0;
    }
    hwloc_topology_destroy(machine);
    return topology;
}

void topology_locate_devices(const char *root, const char *const *bus_id, int count, CpuSet *near) {
    (void)root;
    hwloc_topology_t machine = discover(HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    for (int i = 0; i < count; i++) {
        hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(machine, bus_id[i]);
        near[i] = device ? cpu_set_from(hwloc_get_non_io_ancestor_obj(machine, device)->cpuset)
                         : (CpuSet){0};
    }
    hwloc_topology_destroy(machine);
}
