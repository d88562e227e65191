#include "machine/numa.h"

#include "base/text.h"
#include "machine/system_file.h"

#include <math.h>
#include <string.h>

#define NODE_FOLDER "%s/sys/devices/system/node/"

static CpuSet nodes_that(const char *have, const char *root) {
    SystemFile list;
    system_file_read(&list, NODE_FOLDER "%s", root, have);
    return cpu_set_parse(list.text);
}

/* Leaves `nodes` as they are if that would leave none. */
static void narrow(CpuSet *nodes, const CpuSet *others) {
    if (cpu_sets_meet(nodes, others)) cpu_set_intersect(nodes, others);
}

/* Each line of numa_maps starts with an address and the process's policy: "default", "local",
 * "bind=static:0-1", "weighted interleave:2,3", "prefer (many):4-7" and so on. */
static CpuSet nodes_of_policy(const char *root) {
    SystemFile maps;
    system_file_read(&maps, "%s/proc/self/numa_maps", root);
    maps.text[strcspn(maps.text, "\n")] = '\0';
    *strchrnul(maps.text, '/') = '\0'; /* The mapped file's name. */
    const char *colon = strchr(maps.text, ':');
    CpuSet nodes = cpu_set_parse(colon ? colon + 1 : "");
    /* What does not fit the preferred nodes goes where it would have gone anyway. */
    if (!colon || strstr(maps.text, " prefer")) {
        const CpuSet usual = nodes_that("has_cpu", root);
        cpu_set_unite(&nodes, &usual);
    }
    return nodes;
}

CpuSet numa_nodes_in_use(const char *root) {
    SystemFile status;
    system_file_read(&status, "%s/proc/self/status", root);
    const char *list = system_file_after(&status, "Mems_allowed_list:\t");
    const CpuSet allowed = cpu_set_parse(list ? list : ""), chosen = nodes_of_policy(root);
    CpuSet nodes = nodes_that("has_memory", root);
    narrow(&nodes, &allowed);
    narrow(&nodes, &chosen);
    return nodes;
}

static double bytes_over(const CpuSet *nodes, const char *name, const char *root) {
    double kibibytes = 0.0;
    for (int node = cpu_set_next(nodes, 0); node >= 0; node = cpu_set_next(nodes, node + 1)) {
        SystemFile meminfo;
        char key[64];
        system_file_read(&meminfo, NODE_FOLDER "node%d/meminfo", root, node);
        snprintf(key, sizeof key, "Node %d %s:", node, name);
        kibibytes += system_file_number(&meminfo, key, 0);
    }
    return 1024 * kibibytes;
}

Capacity numa_restrict(Capacity capacity, const CpuSet *nodes, const char *root) {
    const CpuSet all = nodes_that("has_memory", root);
    if (cpu_set_includes(nodes, &all)) return capacity;
    capacity.total = fmin(capacity.total, bytes_over(nodes, "MemTotal", root));
    /* A NUMA node has no MemAvailable. The kernel drops these caches before it kills. */
    const double available =
        bytes_over(nodes, "MemFree", root) + bytes_over(nodes, "Active(file)", root) +
        bytes_over(nodes, "Inactive(file)", root) + bytes_over(nodes, "SReclaimable", root);
    if (available >= capacity.available) return capacity;
    char list[24];
    cpu_set_format(nodes, list, sizeof list);
    capacity.available = available;
    snprintf(capacity.bound_by, sizeof capacity.bound_by, "the memory of NUMA node%s %s",
             plural(cpu_set_count(nodes)), list);
    return capacity;
}
