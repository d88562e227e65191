#include "machine/capacity.h"

#include "base/failure.h"
#include "machine/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { KIBIBYTE = 1024 };

/* Past v2's memory.high a job lives, but is throttled. v1 also tells of the limits of ancestors
 * that a container hides. */
static double limit_of(const Cgroup *group, const SystemFile *statistics) {
    const SystemFile hard = cgroup_read(group, "memory.limit_in_bytes", "memory.max");
    const SystemFile high = cgroup_read(group, "memory.limit_in_bytes", "memory.high");
    return fmin(
        fmin(system_file_number(&hard, "", INFINITY), system_file_number(&high, "", INFINITY)),
        system_file_number(statistics, "hierarchical_memory_limit ", INFINITY));
}

/* The kernel drops cached files before it kills. These two lists leave out shared memory and
 * tmpfs, which it cannot drop. */
static double used_by(const Cgroup *group, const SystemFile *statistics) {
    const SystemFile usage = cgroup_read(group, "memory.usage_in_bytes", "memory.current");
    const char *active = group->is_unified ? "active_file " : "total_active_file ";
    const char *inactive = group->is_unified ? "inactive_file " : "total_inactive_file ";
    return fmax(0, system_file_number(&usage, "", 0) - system_file_number(statistics, active, 0) -
                       system_file_number(statistics, inactive, 0));
}

static void apply_cgroup(Capacity *capacity, const Cgroup *group) {
    const SystemFile statistics = cgroup_read(group, "memory.stat", "memory.stat");
    const double limit = limit_of(group, &statistics);
    const double room = fmax(0, limit - used_by(group, &statistics));
    capacity->total = fmin(capacity->total, limit);
    if (room >= capacity->available) return;
    capacity->available = room;
    snprintf(capacity->bound_by, sizeof capacity->bound_by, "the job's cgroup");
}

Capacity capacity_of_node(const char *root) {
    SystemFile meminfo;
    if (!system_file_read(&meminfo, "%s/proc/meminfo", root))
        fatal("Cannot read %s/proc/meminfo, which tells how much memory this node has.", root);
    const double installed = KIBIBYTE * system_file_number(&meminfo, "MemTotal:", 0);
    Capacity capacity = {
        .installed = installed,
        .total = installed,
        .available = KIBIBYTE * system_file_number(&meminfo, "MemAvailable:", 0),
        .bound_by = "the node",
    };
    Cgroup group;
    for (bool more = cgroup_find(&group, root, "memory"); more; more = cgroup_ascend(&group))
        apply_cgroup(&capacity, &group);
    return capacity;
}

static double own_bytes(const char *key) {
    SystemFile status;
    system_file_read(&status, "/proc/self/status");
    return KIBIBYTE * system_file_number(&status, key, 0);
}

/* Not getrusage(), whose figure carries over from the process that started this one. */
double capacity_peak_resident(void) {
    return own_bytes("VmHWM:");
}

static double room_under(int resource, const char *used_key) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(resource, &limit);
    if (limit.rlim_cur == RLIM_INFINITY) return INFINITY;
    return fmax(0, (double)limit.rlim_cur - own_bytes(used_key));
}

AddressSpace capacity_address_space(void) {
    const AddressSpace all = {room_under(RLIMIT_AS, "VmSize:"), "ulimit -v"};
    const AddressSpace data = {room_under(RLIMIT_DATA, "VmData:"), "ulimit -d"};
    return data.bytes < all.bytes ? data : all;
}
