/* A node's physical cores, from hwloc, or from Linux's own files in a build without it. */
#pragma once

#include "machine/cpu_set.h"

enum { FIRST_CACHE_LEVEL = 2, CACHE_LEVELS = 2 }; /* The L2 and the L3. */

typedef struct {
    size_t bytes;  /* 0 if the core has no such cache, or its size is unknown. */
    int first_cpu; /* The same for all the cores that share it. */
} Cache;

/* What the system tells of a core's speed; 0 where it tells nothing. */
typedef struct {
    double capacity; /* Linux's own estimate. */
    double megahertz;
    bool is_small; /* An efficiency core, which does less in a cycle. */
} CoreKind;

typedef struct {
    CpuSet cpus; /* Its hardware threads, as the system numbers them. */
    int package;
    Cache cache[CACHE_LEVELS];
    CoreKind kind;
} Core;

/* Neighbours in the machine are neighbours here. Cores outside the cgroup are listed too, so all
 * of a node's ranks number them alike. */
typedef struct {
    Core *core;
    int cores;
    CpuSet allowed; /* The hardware threads that the cgroup allows, whatever the binding. */
} Topology;

/* `root` is "" on a real machine. Tests name a folder that stands for /, or with hwloc describe a
 * machine in HWLOC_SYNTHETIC or HWLOC_XMLFILE. Failing, it sets errno and leaves nothing to
 * destroy. */
bool topology_read(Topology *topology, const char *root);
/* The same, but failure is fatal. */
Topology topology_load(const char *root);
void topology_destroy(Topology *topology);

/* For each of `count` PCI addresses, the hardware threads nearest that device; none if it is not
 * found. Slower than topology_load(). */
void topology_locate_devices(const char *root, const char *const *bus_id, int count, CpuSet *near);

/* The cores that hold any of the hardware threads, and back. */
CpuSet topology_cores_of(const Topology *topology, const CpuSet *cpus);
CpuSet topology_cpus_of(const Topology *topology, const CpuSet *cores);

/* 0 if two sets of hardware threads share a core, 1 if they share a package, and otherwise 2. */
int topology_distance(const Topology *topology, const CpuSet *a, const CpuSet *b);

/* In a unit that serves only to compare this node's cores. Above 0. */
double topology_speed(const Topology *topology, int core);

/* The hardware threads of Intel's efficiency cores, as Linux lists them. */
CpuSet topology_atom_cpus(const char *root);
