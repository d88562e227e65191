/* Placement on machines that hwloc makes up. */
#include "../support/scratch_folder.h"

#include "machine/topology.h"
#include "placement/cores.h"
#include "placement/gpus.h"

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
                        Share *share) {
    Claim claim[RANKS];
    for (int rank = 0; rank < ranks; rank++) {
        const CpuSet binding = cpu_set_parse(bindings[rank % kinds]);
        claim[rank] = (Claim){.cores = topology_cores_of(topology, &binding)};
    }
    share_cores(claim, ranks, share);
}

static void assert_pinned(const Topology *topology, const Share *share, int threads,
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
    Share share[RANKS];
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
    Share share[RANKS];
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
    Share share[2];
    share_among(&topology, (const char *[]){"0-7"}, 1, 2, share);
    assert_pinned(&topology, &share[1], 4, "1,3,5,7");
    topology_destroy(&topology);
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
    Share cores[RANKS];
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
        scratch_test(four_gpus_go_to_the_nearest_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
