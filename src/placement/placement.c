#include "placement/placement.h"

#include "base/memory.h"
#include "base/text.h"
#include "machine/threads.h"
#include "placement/gpus.h"
#include "placement/speeds.h"

struct Placement {
    const Node *node;
    Topology topology;
    Seating seating;
    GpuView *view; /* For each rank of the node, as is the next; NULL until a GPU is chosen. */
    GpuShare *gpu;
    bool uses_gpus;
};

Placement *placement_create(const Node *node) {
    Placement *placement = memory_allocate(1, sizeof *placement);
    placement->node = node;
    placement->topology = topology_load("");
    placement->seating = seating_create(node, &placement->topology);
    return placement;
}

void placement_destroy(Placement *placement) {
    if (!placement) return;
    topology_destroy(&placement->topology);
    seating_destroy(&placement->seating);
    memory_release(placement->view);
    memory_release(placement->gpu);
    memory_release(placement);
}

static GpuView view_gpus(const Placement *placement, const GpuIdentity *visible, int count) {
    GpuView view = {.count = count < MAX_GPUS ? count : MAX_GPUS};
    const char *bus_id[MAX_GPUS];
    for (int i = 0; i < view.count; i++) {
        view.gpu[i] = visible[i];
        bus_id[i] = visible[i].bus_id;
    }
    if (view.count < 2) return view; /* With no choice to make, spare the scan of the PCI buses. */
    CpuSet near[MAX_GPUS];
    topology_locate_devices("", bus_id, view.count, near);
    const Claim *seat = &placement->seating.seat[node_self(placement->node)];
    const CpuSet cpus = topology_cpus_of(&placement->topology, &seat->cores);
    for (int i = 0; i < view.count; i++)
        view.distance[i] = topology_distance(&placement->topology, &cpus, &near[i]);
    return view;
}

GpuShare placement_choose_gpu(Placement *placement, const GpuIdentity *visible, int count) {
    const int ranks = node_count(placement->node);
    if (!placement->view) {
        placement->view = memory_allocate((size_t)ranks, sizeof *placement->view);
        placement->gpu = memory_allocate((size_t)ranks, sizeof *placement->gpu);
    }
    const GpuView mine = view_gpus(placement, visible, count);
    node_gather(placement->node, &mine, sizeof mine, placement->view);
    share_gpus(placement->view, ranks, placement->gpu);
    return placement->gpu[node_self(placement->node)];
}

void placement_use_gpus(Placement *placement) {
    placement->uses_gpus = placement->view != NULL;
}

static void describe_speeds(const Placement *placement, char *text, size_t size) {
    const Seating *seating = &placement->seating;
    const CpuSet used = claimed_cores(seating->seat, seating->ranks);
    const int idle = cpu_set_count(&seating->slow);
    if (idle > 0)
        text_append(text, size, " (faster without the node's %d slow core%s)", idle, plural(idle));
    else if (speeds_are_mixed(&placement->topology, &used))
        text_append(text, size, " (the node's fast and slow cores together)");
}

void placement_describe(const Placement *placement, int node_rank, char *text, size_t size) {
    const Claim *seat = &placement->seating.seat[node_rank];
    char cores[48];
    cpu_set_format(&seat->cores, cores, sizeof cores);
    snprintf(text, size, "%d thread%s %s core%s %s", seat->threads, plural(seat->threads),
             cpu_set_has(&placement->seating.pinned, node_rank) ? "pinned to" : "on",
             plural(cpu_set_count(&seat->cores)), cores);
    describe_speeds(placement, text, size);
    const int index = placement->uses_gpus ? placement->gpu[node_rank].index : -1;
    if (index >= 0)
        text_append(text, size, ", GPU %d at %s", index,
                    placement->view[node_rank].gpu[index].bus_id);
}

const Seating *placement_seating(const Placement *placement) {
    return &placement->seating;
}

size_t placement_cache(const Placement *placement) {
    return seating_cache(&placement->seating, &placement->topology, node_self(placement->node));
}

Advice placement_advise(const Placement *placement, int job_nodes) {
    const CpuSet cpus = topology_cpus_of(&placement->topology, &placement->seating.allowed);
    const Launch launch = {.launcher = launcher_of_process().kind,
                           .job_ranks = ranks_count(),
                           .job_nodes = job_nodes,
                           .hardware_threads = cpu_set_count(&cpus),
                           .has_mpi = ranks_use_mpi(),
                           .has_openmp = threads_use_openmp(),
                           .openmp_binds = threads_are_bound(),
                           .threads_are_set = seating_has_given_threads()};
    return advise_on_placement(&placement->seating, &launch);
}
