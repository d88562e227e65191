/* Placement on machines that hwloc makes up. */
#include "../support/scratch_folder.h"

#include "machine/cache.h"
#include "placement/gpus.h"
#include "placement/seating.h"

#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 8, GPUS = 4 };

/* 64 cores, numbered as Linux does: hardware threads i and i + 64 are siblings. */
static const char MACHINE[] = "package:2 group:4 [numa] core:8 pu:2(indexes=2*64:1*2)";

static Topology load_synthetic(const char *description) {
    setenv("HWLOC_SYNTHETIC", description, 1);
    const Topology topology = topology_load("");
    unsetenv("HWLOC_SYNTHETIC");
    return topology;
}

static void share_among(const Topology *topology, const char *const *bindings, int kinds, int ranks,
                        CoreShare *share) {
    Claim claim[RANKS];
    for (int rank = 0; rank < ranks; rank++) {
        const CpuSet binding = cpu_set_parse(bindings[rank % kinds]);
        claim[rank] = (Claim){.cores = topology_cores_of(topology, &binding)};
    }
    share_cores(claim, ranks, share);
}

static void assert_pinned(const Topology *topology, const CoreShare *share, int threads,
                          const char *expected) {
    const CpuSet cpus = topology_cpus_of(topology, &share->cores);
    char text[128];
    cpu_set_format(&cpus, text, sizeof text);
    assert_string_equal(text, expected);
    assert_int_equal(share->threads, threads);
    assert_int_equal(share->hold, HOLD_PINNED);
}

static void unbound_ranks_get_a_numa_node_each(void **state) {
    (void)state;
    Topology topology = load_synthetic(MACHINE);
    CoreShare share[RANKS];
    share_among(&topology, (const char *[]){"0-127"}, 1, RANKS, share);
    for (int rank = 0; rank < RANKS; rank++) {
        char expected[64];
        snprintf(expected, sizeof expected, "%d-%d,%d-%d", 8 * rank, 8 * rank + 7, 8 * rank + 64,
                 8 * rank + 71);
        assert_pinned(&topology, &share[rank], 8, expected);
    }
    topology_destroy(&topology);
}

static void launcher_binds_to_sockets_or_hardware_threads(void **state) {
    (void)state;
    Topology topology = load_synthetic(MACHINE);
    CoreShare share[RANKS];
    share_among(&topology, (const char *[]){"0-31,64-95", "32-63,96-127"}, 2, 4, share);
    assert_pinned(&topology, &share[1], 16, "32-47,96-111");
    assert_pinned(&topology, &share[2], 16, "16-31,80-95");
    share_among(&topology, (const char *[]){"0", "64"}, 2, 2, share);
    assert_true(share[0].hold == HOLD_NONE && share[1].hold == HOLD_NONE);
    topology_destroy(&topology);
}

static void sockets_numbered_by_turns_stay_whole(void **state) {
    (void)state;
    Topology topology = load_synthetic("package:2 core:4 pu:1(indexes=0,2,4,6,1,3,5,7)");
    CoreShare share[2];
    share_among(&topology, (const char *[]){"0-7"}, 1, 2, share);
    assert_pinned(&topology, &share[1], 4, "1,3,5,7");
    topology_destroy(&topology);
}

enum { MIB = 1 << 20 };

/* Two L3s of 32 MiB, over 8 cores each with 1 MiB of L2. */
static const char CACHED_MACHINE[] = "package:1 l3:2(size=33554432) l2:8(size=1048576) core:1 pu:2";

/* For the first of two ranks. Each is "threads cores". */
static size_t cache_of(const char *machine, const char *allowed, const char *first,
                       const char *second) {
    Topology topology = load_synthetic(machine);
    Claim seat[2];
    for (int rank = 0; rank < 2; rank++) {
        char *cores = NULL;
        seat[rank].threads = (int)strtol(rank == 0 ? first : second, &cores, 10);
        seat[rank].cores = cpu_set_parse(cores + 1);
    }
    const Seating seating = {.ranks = 2, .seat = seat, .allowed = cpu_set_parse(allowed)};
    const size_t bytes = seating_cache(&seating, &topology, 0);
    topology_destroy(&topology);
    return bytes;
}

static void caches_are_divided_among_the_threads_under_them(void **state) {
    (void)state;
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "8 0-7", "8 8-15"), 5 * MIB);
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "1 0", "1 8"), 33 * MIB);
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "1 0", "3 1-3"), 9 * MIB);
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "10 0-9", "2 10-11"), 5 * MIB);
    /* Floating threads, more threads than cores, and cores that other jobs have. */
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "2 0-7", "2 8-15"), 17 * MIB);
    assert_int_equal(cache_of(CACHED_MACHINE, "0-15", "16 0-15", "16 0-15"), 5 * MIB / 2);
    assert_int_equal(cache_of(CACHED_MACHINE, "0-1", "1 0", "1 1"), 5 * MIB);
    /* A shared L2 and no L3; then no cache at all. */
    assert_int_equal(cache_of("l2:2(size=8388608) core:4 pu:1", "0-7", "4 0-3", "4 4-7"), 2 * MIB);
    assert_int_equal(cache_of(MACHINE, "0-63", "1 0", "1 1"), 0);
}

static void without_placement_every_core_counts_as_busy(void **state) {
    (void)state;
    setenv("HWLOC_SYNTHETIC", CACHED_MACHINE, 1);
    const size_t bytes = cache_on_busy_node();
    unsetenv("HWLOC_SYNTHETIC");
    assert_int_equal(bytes, 5 * MIB);
}

/* Of core 1 against core 0, which hwloc ranks higher. NULL gives the kinds no attribute. */
static double relative_speed(char *name, char *fast, char *slow) {
#if HWLOC_API_VERSION >= 0x20400 && HWLOC_API_VERSION < 0x30000
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    hwloc_topology_set_synthetic(machine, "core:2 pu:2");
    assert_int_equal(hwloc_topology_load(machine), 0);
    for (int core = 0; core < 2; core++) {
        struct hwloc_info_s info = {name, core == 0 ? fast : slow};
        hwloc_cpuset_t cpus =
            hwloc_get_obj_by_type(machine, HWLOC_OBJ_CORE, (unsigned)core)->cpuset;
        assert_int_equal(hwloc_cpukinds_register(machine, cpus, 1 - core, name != NULL, &info, 0),
                         0);
    }
    assert_int_equal(hwloc_topology_export_xml(machine, "machine.xml", 0), 0);
    hwloc_topology_destroy(machine);
#else
    (void)name, (void)fast, (void)slow;
    skip();
#endif
    setenv("HWLOC_XMLFILE", "machine.xml", 1);
    Topology topology = topology_load("");
    unsetenv("HWLOC_XMLFILE");
    const double ratio = topology_speed(&topology, 1) / topology_speed(&topology, 0);
    topology_destroy(&topology);
    return ratio;
}

static void speeds_come_from_the_cpu_kinds(void **state) {
    (void)state;
    assert_true(relative_speed("LinuxCapacity", "1024", "256") == 0.25);
    assert_true(relative_speed("FrequencyMaxMHz", "4000", "3000") == 0.75);
    assert_true(relative_speed("CoreType", "IntelCore", "IntelAtom") == 0.6);
    assert_true(relative_speed(NULL, NULL, NULL) == 0.6);
    assert_true(relative_speed("FrequencyBaseMHz", "2700", "2100") == 1.0);
}

/* Describes MACHINE with GPU i on bus 0xa0 + i of the given NUMA node, and 16 cores allowed. */
static void write_machine_with_gpus(const char *path, const int *numa_node) {
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_synthetic(machine, MACHINE);
    assert_int_equal(hwloc_topology_load(machine), 0);
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    hwloc_bitmap_set_range(allowed, 16, 31);
    assert_int_equal(hwloc_topology_allow(machine, allowed, NULL, HWLOC_ALLOW_FLAG_CUSTOM), 0);
    char *xml = NULL;
    int size = 0, node = -1;
    assert_int_equal(hwloc_topology_export_xmlbuffer(machine, &xml, &size, 0), 0);
    FILE *stream = fopen(path, "w");
    for (char *rest = xml; rest;) {
        const char *line = strsep(&rest, "\n");
        fprintf(stream, "%s\n", line);
        if (!strstr(line, "type=\"Group\"")) continue;
        node++;
        for (int gpu = 0; gpu < GPUS; gpu++)
            if (numa_node[gpu] == node)
                fprintf(stream,
                        "<object type=\"PCIDev\" gp_index=\"%d\" pci_busid=\"0000:a%d:00.0\" "
                        "pci_type=\"0302 [10de:2330] [10de:16c1] a1\"/>\n",
                        1000 + gpu, gpu);
    }
    fclose(stream);
    hwloc_free_xmlbuffer(machine, xml);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(machine);
}

static void four_gpus_go_to_the_nearest_ranks(void **state) {
    (void)state;
    write_machine_with_gpus("machine.xml", (const int[GPUS]){3, 1, 7, 5});
    setenv("HWLOC_XMLFILE", "machine.xml", 1);
    Topology topology = topology_load("");
    const char *bus_id[] = {"0000:A0:00.0", "0000:A1:00.0", "0000:a2:00.0", "0000:a3:00.0"};
    CpuSet near[GPUS];
    topology_locate_devices("", bus_id, GPUS, near);
    unsetenv("HWLOC_XMLFILE");
    assert_int_equal(topology.cores, 64);
    assert_int_equal(cpu_set_count(&topology.allowed), 16);

    /* The odd ranks have a GPU in their NUMA node, and the even ones only in their socket. */
    CoreShare cores[RANKS];
    share_among(&topology, (const char *[]){"0-127"}, 1, RANKS, cores);
    GpuView *view = calloc(RANKS, sizeof *view);
    for (int rank = 0; rank < RANKS; rank++) {
        const CpuSet cpus = topology_cpus_of(&topology, &cores[rank].cores);
        for (int gpu = 0; gpu < GPUS; gpu++) {
            view[rank].gpu[view[rank].count++].uuid[0] = (char)('a' + gpu);
            view[rank].distance[gpu] = topology_distance(&topology, &cpus, &near[gpu]);
        }
    }
    GpuShare share[RANKS];
    share_gpus(view, RANKS, share);
    const int expected[RANKS] = {0, 1, 1, 0, 2, 3, 3, 2};
    for (int rank = 0; rank < RANKS; rank++) {
        assert_int_equal(share[rank].index, expected[rank]);
        assert_int_equal(share[rank].sharers, 2);
    }
    free(view);
    topology_destroy(&topology);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(unbound_ranks_get_a_numa_node_each),
        scratch_test(launcher_binds_to_sockets_or_hardware_threads),
        scratch_test(sockets_numbered_by_turns_stay_whole),
        scratch_test(caches_are_divided_among_the_threads_under_them),
        scratch_test(without_placement_every_core_counts_as_busy),
        scratch_test(speeds_come_from_the_cpu_kinds),
        scratch_test(four_gpus_go_to_the_nearest_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
