/* The reader for builds without hwloc. It is included, so that builds with hwloc test it too. */
#include "../support/scratch_folder.h"

#include "machine/cache.h"
#include "machine/cpu_model.h"
#include "machine/topology_nohwloc.c" // NOLINT(bugprone-suspicious-include)

#include <stdio.h>

/* Two sockets numbered by turns, of two cores with two hardware threads each. */
static void write_machine(void) {
    scratch_write("sys/devices/system/cpu/online", "0-7\n");
    for (int cpu = 0; cpu < 8; cpu++) {
        char path[128], siblings[32];
        snprintf(siblings, sizeof siblings, "%d,%d\n", cpu % 4, cpu % 4 + 4);
        snprintf(path, sizeof path, CPU_FOLDER "cpu%d/topology/thread_siblings_list", ".", cpu);
        scratch_write(path, siblings);
        snprintf(path, sizeof path, CPU_FOLDER "cpu%d/topology/physical_package_id", ".", cpu);
        scratch_write(path, cpu % 2 ? "1\n" : "0\n");
    }
}

static void assert_set(const CpuSet *set, const char *expected) {
    char text[64];
    cpu_set_format(set, text, sizeof text);
    assert_string_equal(text, expected);
}

static void cores_come_package_by_package(void **state) {
    (void)state;
    Topology topology = {0};
    assert_false(topology_read(&topology, "."));
    write_machine();
    assert_true(topology_read(&topology, "."));
    const char *expected[] = {"0,4", "2,6", "1,5", "3,7"};
    assert_int_equal(topology.cores, 4);
    for (int core = 0; core < 4; core++) assert_set(&topology.core[core].cpus, expected[core]);
    assert_set(&topology.allowed, "0-7");
    for (int core = 0; core < 3; core++)
        assert_int_equal(
            topology_distance(&topology, &topology.core[0].cpus, &topology.core[core].cpus), core);
    topology_destroy(&topology);
}

static void cgroup_sets_the_allowed_cores(void **state) {
    (void)state;
    write_machine();
    scratch_write("proc/self/cgroup", "0::/job/task\n");
    scratch_write("proc/self/mountinfo", "30 22 0:26 / /cg rw - cgroup2 cgroup2 rw\n");
    scratch_write("cg/job/cpuset.cpus.effective", "1,3\n");
    Topology topology = topology_load(".");
    assert_int_equal(topology.cores, 4);
    assert_set(&topology.allowed, "1,3");
    topology_destroy(&topology);
}

static void write_cache(int cpu, int index, const char *const values[4]) {
    static const char *const names[] = {"level", "type", "size", "shared_cpu_list"};
    for (int i = 0; i < 4; i++) {
        char path[128];
        snprintf(path, sizeof path, CACHE_FOLDER "%s", ".", cpu, index, names[i]);
        scratch_write(path, values[i]);
    }
}

static void caches_and_kinds_are_read(void **state) {
    (void)state;
    write_machine();
    const char *siblings[] = {"0,4\n", "1,5\n", "2,6\n", "3,7\n"};
    for (int cpu = 0; cpu < 4; cpu++) {
        write_cache(cpu, 0, (const char *[]){"1\n", "Data\n", "48K\n", siblings[cpu]});
        write_cache(cpu, 1, (const char *[]){"2\n", "Unified\n", "1024K\n", siblings[cpu]});
        write_cache(cpu, 2, (const char *[]){"2\n", "Instruction\n", "64K\n", siblings[cpu]});
        write_cache(
            cpu, 3,
            (const char *[]){"3\n", "Unified\n", "8192K\n", cpu % 2 ? "1,3,5,7\n" : "0,2,4,6\n"});
    }
    scratch_write("sys/devices/cpu_atom/cpus", "1,5\n");
    Topology topology = topology_load(".");
    const double load[] = {1, 1, 1, 0};
    const CpuSet first = cpu_set_parse("0"), third = cpu_set_parse("2");
    assert_int_equal(cache_per_thread(&topology, load, &first), 5 << 20);
    assert_int_equal(cache_per_thread(&topology, load, &third), 9 << 20);
    assert_true(topology_speed(&topology, 2) < topology_speed(&topology, 3));
    topology_destroy(&topology);
}

static void processors_are_named(void **state) {
    (void)state;
    assert_string_equal(cpu_model(".").text, "unknown");
    scratch_write("proc/cpuinfo",
                  "cpu family\t: 26\nmodel\t\t: 2\nmodel name\t: AMD EPYC\nstepping\t: 1\n");
    assert_string_equal(cpu_model(".").text, "AMD EPYC");
    scratch_write("proc/cpuinfo", "processor\t: 0\ncpu\t\t: POWER9, altivec supported\n");
    assert_string_equal(cpu_model(".").text, "POWER9, altivec supported");
    scratch_write("proc/cpuinfo",
                  "CPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: 0xd4f\n");
    assert_string_equal(cpu_model(".").text, "Arm implementer 0x41, part 0xd4f");
}

static void devices_are_found_by_address(void **state) {
    (void)state;
    scratch_write("sys/bus/pci/devices/0000:3b:00.0/local_cpulist", "1,3,5,7\n");
    CpuSet near[2];
    topology_locate_devices(".", (const char *[]){"0000:3B:00.0", "0000:5e:00.0"}, 2, near);
    assert_set(&near[0], "1,3,5,7");
    assert_set(&near[1], "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(cores_come_package_by_package), scratch_test(cgroup_sets_the_allowed_cores),
        scratch_test(caches_and_kinds_are_read),     scratch_test(processors_are_named),
        scratch_test(devices_are_found_by_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
