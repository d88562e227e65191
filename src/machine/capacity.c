#include "machine/capacity.h"

#include "base/failure.h"
#include "machine/cgroup.h"

#include <math.h>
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
    capacity->bound_by = "the job's cgroup";
}

static double address_space_limit(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? INFINITY : (double)limit.rlim_cur;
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
        .address_space = address_space_limit(),
        .bound_by = "the node",
    };
    Cgroup group;
    for (bool more = cgroup_find(&group, root, "memory"); more; more = cgroup_ascend(&group))
        apply_cgroup(&capacity, &group);
    return capacity;
}

/* Not getrusage(), whose figure carries over from the process that started this one. */
double capacity_peak_resident(void) {
    SystemFile status;
    system_file_read(&status, "/proc/self/status");
    return KIBIBYTE * system_file_number(&status, "VmHWM:", 0);
}
