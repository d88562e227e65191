#include "benchmark/budget.h"

#include "base/memory.h"
#include "base/text.h"
#include "machine/host_name.h"
#include "machine/numa.h"

Budget budget_measure(const Platform *platform) {
    Budget budget = {.platform = platform,
                     .address_space = capacity_address_space(),
                     .fixed_bytes = capacity_peak_resident()};
    const int ranks = node_count(platform->node);
    const CpuSet own = numa_nodes_in_use("");
    CpuSet *theirs = memory_allocate((size_t)ranks, sizeof *theirs), all = {0};
    node_gather(platform->node, &own, sizeof own, theirs);
    for (int rank = 0; rank < ranks; rank++) {
        cpu_set_unite(&all, &theirs[rank]);
        if (cpu_set_includes(&own, &theirs[rank])) cpu_set_add(&budget.rivals, rank);
    }
    memory_release(theirs);
    budget.host = numa_restrict(capacity_of_node(""), &all, "");
    budget.near = numa_restrict(budget.host, &own, "");
    return budget;
}

/* The resident bytes of several ranks, with the margin. */
typedef struct {
    double bytes;
    int ranks;
} Demand;

static bool capacity_covers(const Capacity *capacity, Demand demand, Refusal *refusal) {
    return demand.bytes <= capacity->available ||
           refuse(refusal, "It needs %.4g GB on %s with %d rank%s, and %s has %.4g GB free.",
                  demand.bytes / 1e9, host_name().text, demand.ranks, plural(demand.ranks),
                  capacity->bound_by, capacity->available / 1e9);
}

static bool host_covers(const Budget *budget, double resident, Refusal *refusal) {
    const Node *node = budget->platform->node;
    double *bytes = memory_allocate((size_t)node_count(node), sizeof *bytes);
    node_gather(node, &resident, sizeof resident, bytes);
    Demand all = {0.0, node_count(node)}, near = {0.0, cpu_set_count(&budget->rivals)};
    for (int rank = 0; rank < all.ranks; rank++) {
        all.bytes += PEAK_MARGIN * bytes[rank];
        if (cpu_set_has(&budget->rivals, rank)) near.bytes += PEAK_MARGIN * bytes[rank];
    }
    memory_release(bytes);
    return capacity_covers(&budget->host, all, refusal) &&
           capacity_covers(&budget->near, near, refusal);
}

static bool gpu_covers(const Platform *platform, double bytes, Refusal *refusal) {
    const double needed = PEAK_MARGIN * bytes * platform->gpu_sharers;
    const double available = (double)platform->device->own_memory_free;
    return needed <= available ||
           refuse(refusal, "It needs %.4g GB on a GPU that has %.4g GB free, on %s.", needed / 1e9,
                  available / 1e9, host_name().text);
}

bool budget_covers(const Budget *budget, Need need, Refusal *refusal) {
    const AddressSpace *space = &budget->address_space;
    return host_covers(budget, need.resident, refusal) &&
           gpu_covers(budget->platform, need.on_gpu, refusal) &&
           (need.mapped <= space->bytes ||
            refuse(refusal,
                   "It needs %.4g GB more address space a rank, and `%s` leaves %.4g GB on %s.",
                   need.mapped / 1e9, space->bound_by, space->bytes / 1e9, host_name().text));
}
