#include "../support/scratch_folder.h"

#include "machine/cgroup.h"
#include "machine/numa.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

static const char V2_MOUNTS[] = "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
                                "30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw\n";
static const char V1_MOUNTS[] = "29 22 0:25 / /cg/unified rw - cgroup2 cgroup2 rw\n"
                                "30 22 0:26 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                                "31 22 0:27 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                                "32 22 0:28 / /cg/memory rw - cgroup cgroup rw,memory\n";
static const char V1_GROUPS[] = "5:cpuset:/\n4:memory:/job/step\n3:cpuacct,cpu:/job\n0::/other\n";

/* 1024000 bytes, of which 819200 are available. */
static void write_node(const char *groups, const char *mounts) {
    scratch_write("proc/meminfo", "MemTotal:  1000 kB\nMemFree:  100 kB\nMemAvailable:  800 kB\n");
    scratch_write("proc/self/cgroup", groups);
    scratch_write("proc/self/mountinfo", mounts);
}

static void assert_capacity(int total, int available, const char *bound_by) {
    const Capacity capacity = capacity_of_node(".");
    assert_int_equal(capacity.installed, 1024000);
    assert_int_equal(capacity.total, total);
    assert_int_equal(capacity.available, available);
    assert_string_equal(capacity.bound_by, bound_by);
}

static void node_without_limits(void **state) {
    (void)state;
    write_node("", "");
    assert_capacity(1024000, 819200, "the node");
    write_node("0::/job\n", V2_MOUNTS);
    scratch_write("cg/job/memory.max", "max\n");
    scratch_write("cg/job/memory.current", "5000\n");
    assert_capacity(1024000, 819200, "the node");
    write_node(V1_GROUPS, V1_MOUNTS);
    scratch_write("cg/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    assert_capacity(1024000, 819200, "the node");
}

static void v2_page_cache_is_not_used_memory(void **state) {
    (void)state;
    write_node("0::/job\n", V2_MOUNTS);
    scratch_write("cg/job/memory.max", "500000\n");
    scratch_write("cg/job/memory.current", "400000\n");
    scratch_write("cg/job/memory.stat", "anon 50000\nfile 350000\nshmem 50000\n"
                                        "inactive_file 200000\nactive_file 100000\n");
    assert_capacity(500000, 400000, "the job's cgroup");
    scratch_write("cg/job/memory.high", "50000\n");
    assert_capacity(50000, 0, "the job's cgroup");
}

static void v2_ancestors_bind(void **state) {
    (void)state;
    write_node("0::/user/job/task\n", V2_MOUNTS);
    scratch_write("cg/user/job/task/memory.max", "max\n");
    scratch_write("cg/user/job/memory.max", "300000\n");
    scratch_write("cg/user/job/memory.current", "10000\n");
    scratch_write("cg/user/memory.max", "600000\n");
    scratch_write("cg/user/memory.current", "450000\n");
    assert_capacity(300000, 150000, "the job's cgroup");
}

static void busy_node_binds_inside_a_cgroup(void **state) {
    (void)state;
    write_node("0::/\n", V2_MOUNTS);
    scratch_write("cg/memory.max", "900000\n");
    assert_capacity(900000, 819200, "the node");
}

static void v1_ancestors_bind(void **state) {
    (void)state;
    write_node(V1_GROUPS, V1_MOUNTS);
    scratch_write("cg/memory/job/memory.limit_in_bytes", "500000\n");
    scratch_write("cg/memory/job/memory.usage_in_bytes", "300000\n");
    scratch_write("cg/memory/job/memory.stat", "inactive_file 1\nactive_file 1\n"
                                               "total_inactive_file 150000\n"
                                               "total_active_file 50000\n");
    assert_capacity(500000, 400000, "the job's cgroup");
}

static void container_sees_only_its_subtree(void **state) {
    (void)state;
    write_node("4:memory:/docker/ab/inner\n",
               "31 22 0:28 /docker/a /wrong rw - cgroup cgroup rw,memory\n"
               "32 22 0:28 /docker/ab /cg/memory rw - cgroup cgroup rw,memory\n");
    scratch_write("cg/memory.limit_in_bytes", "1\n");
    scratch_write("cg/memory/inner/memory.limit_in_bytes", "700000\n");
    assert_capacity(700000, 700000, "the job's cgroup");
    scratch_write("cg/memory/memory.stat", "hierarchical_memory_limit 200000\n");
    assert_capacity(200000, 200000, "the job's cgroup");
}

static void cpu_quota_is_the_tightest(void **state) {
    (void)state;
    write_node("0::/job/task\n", V2_MOUNTS);
    scratch_write("cg/job/task/cpu.max", "max 100000\n");
    assert_int_equal(cgroup_cpu_quota(".").cores, 0);
    scratch_write("cg/job/cpu.max", "225000 50000\n");
    const CpuQuota of_job = cgroup_cpu_quota(".");
    assert_int_equal(of_job.cores, 4);
    scratch_write("cg/job/task/cpu.max", "50000 100000\n");
    assert_int_equal(cgroup_cpu_quota(".").cores, 1);
    assert_int_not_equal(cgroup_cpu_quota(".").group, of_job.group);

    write_node(V1_GROUPS, V1_MOUNTS);
    scratch_write("cg/cpu/job/cpu.cfs_period_us", "100000\n");
    scratch_write("cg/cpu/job/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cgroup_cpu_quota(".").cores, 0);
    scratch_write("cg/cpu/job/cpu.cfs_quota_us", "300000\n");
    assert_int_equal(cgroup_cpu_quota(".").cores, 3);
}

/* Four NUMA nodes of 256000 bytes, with 10240 to be had in each. Only two have cores. */
static void assert_numa(const char *allowed, const char *policy, int total, const char *bound_by) {
    char path[64], text[256];
    write_node("", "");
    scratch_write("sys/devices/system/node/has_memory", "0-3\n");
    scratch_write("sys/devices/system/node/has_cpu", "0-1\n");
    for (int n = 0; n < 4; n++) {
        snprintf(path, sizeof path, "sys/devices/system/node/node%d/meminfo", n);
        snprintf(text, sizeof text,
                 "\nNode %d MemTotal: 250 kB\nNode %d MemFree: 4 kB\nNode %d Active: 99 kB\n"
                 "Node %d Active(file): 3 kB\nNode %d Inactive(file): 2 kB\nNode %d SReclaimable: "
                 "1 kB\n",
                 n, n, n, n, n, n);
        scratch_write(path, text);
    }
    snprintf(text, sizeof text, "Mems_allowed:\tf\nMems_allowed_list:\t%s\n", allowed);
    scratch_write("proc/self/status", text);
    snprintf(text, sizeof text, "400000 %s file=/a:3/xhpcg N0=2\n500000 bind:3\n", policy);
    scratch_write("proc/self/numa_maps", text);
    const CpuSet nodes = numa_nodes_in_use(".");
    const Capacity capacity = numa_restrict(capacity_of_node("."), &nodes, ".");
    assert_int_equal(capacity.installed, 1024000);
    assert_int_equal(capacity.total, total);
    assert_int_equal(capacity.available, total < 1024000 ? total / 25 : 819200);
    assert_holds(capacity.bound_by, bound_by);
}

static void memory_policy_and_cpuset_choose_the_numa_nodes(void **state) {
    (void)state;
    assert_numa("0-3", "default", 512000, "NUMA nodes 0-1");
    assert_numa("1-3", "local", 256000, "NUMA node 1");
    assert_numa("2-3", "default", 512000, "NUMA nodes 2-3");
    assert_numa("0-3", "bind:2", 256000, "NUMA node 2");
    assert_numa("0-2", "bind=static:2-3", 256000, "NUMA node 2");
    assert_numa("0-3", "weighted interleave:0,2", 512000, "NUMA nodes 0,2");
    assert_numa("0-3", "prefer:2", 768000, "NUMA nodes 0-2");
    assert_numa("0-3", "prefer (many):2-3", 1024000, "the node");
    assert_numa("0-3", "interleave:0-3", 1024000, "the node");
}

static void kernel_without_numa_restricts_nothing(void **state) {
    (void)state;
    write_node("", "");
    const CpuSet nodes = numa_nodes_in_use(".");
    assert_int_equal(numa_restrict(capacity_of_node("."), &nodes, ".").available, 819200);
}

static void assert_limit_is_seen(int resource, const char *name) {
    struct rlimit before;
    getrlimit(resource, &before);
    const rlim_t roomy = (rlim_t)1 << 50; /* The sanitizers map terabytes. */
    assert_int_equal(setrlimit(resource, &(struct rlimit){roomy, before.rlim_max}), 0);
    const AddressSpace space = capacity_address_space();
    setrlimit(resource, &before);
    assert_in_range(space.bytes, roomy / 2, roomy - 4096); /* Less what is mapped already. */
    assert_string_equal(space.bound_by, name);
}

static void address_space_follows_ulimit(void **state) {
    (void)state;
    struct rlimit all, data;
    getrlimit(RLIMIT_AS, &all);
    getrlimit(RLIMIT_DATA, &data);
    if (all.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY) skip();
    assert_true(isinf(capacity_address_space().bytes));
    assert_limit_is_seen(RLIMIT_AS, "ulimit -v");
    assert_limit_is_seen(RLIMIT_DATA, "ulimit -d");
}

static void this_machine(void **state) {
    (void)state;
    const Capacity capacity = capacity_of_node("");
    assert_true(0 < capacity.available && capacity.available <= capacity.total);
    assert_true(capacity.total <= capacity.installed);
    const double before = capacity_peak_resident();
    const size_t bytes = (size_t)before + (32 << 20);
    munmap(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                0),
           bytes);
    assert_in_range(capacity_peak_resident(), before + (16 << 20), 3 * bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(node_without_limits),
        scratch_test(v2_page_cache_is_not_used_memory),
        scratch_test(v2_ancestors_bind),
        scratch_test(busy_node_binds_inside_a_cgroup),
        scratch_test(v1_ancestors_bind),
        scratch_test(container_sees_only_its_subtree),
        scratch_test(cpu_quota_is_the_tightest),
        scratch_test(memory_policy_and_cpuset_choose_the_numa_nodes),
        scratch_test(kernel_without_numa_restricts_nothing),
        scratch_test(address_space_follows_ulimit),
        scratch_test(this_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
