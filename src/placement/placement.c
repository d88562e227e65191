#include "placement/placement.h"

#include "base/memory.h"
#include "machine/threads.h"
#include "machine/topology.h"
#include "placement/advice.h"
#include "placement/gpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Where a rank's threads are, as the system reports it once they are placed. */
typedef struct {
    Claim claim;
    CpuSet allowed; /* The cores that its cgroup allows. */
    bool is_pinned; /* Each thread has one core, and has it to itself within the rank. */
} Seat;

struct Placement {
    const Node *node;
    Topology topology;
    Seat *seat;    /* For each rank of the node, as are the next two. */
    GpuView *view; /* NULL until a GPU is chosen. */
    GpuShare *gpu;
    bool uses_gpus;
    char advice[400];
};

static bool user_set_threads(void) {
    const char *count = getenv("OMP_NUM_THREADS");
    return count && strtol(count, NULL, 10) > 0;
}

static bool user_forbids_pinning(void) {
    const char *policy = getenv("OMP_PROC_BIND");
    return policy && strcasecmp(policy, "false") == 0;
}

static void note_binding(void *context, Team team) {
    CpuSet *binding = context;
    binding[team.self] = cpu_set_of_thread();
}

static Seat observe_threads(const Topology *topology) {
    Seat seat = {.claim.threads = threads_count(), .is_pinned = true};
    CpuSet *binding = memory_allocate((size_t)seat.claim.threads, sizeof *binding);
    threads_run(note_binding, binding);
    for (int thread = 0; thread < seat.claim.threads; thread++) {
        const CpuSet cores = topology_cores_of(topology, &binding[thread]);
        seat.is_pinned &= cpu_set_count(&cores) == 1 && !cpu_sets_meet(&cores, &seat.claim.cores);
        cpu_set_unite(&seat.claim.cores, &cores);
    }
    memory_release(binding);
    seat.claim.quota = cgroup_cpu_quota("");
    seat.allowed = topology_cores_of(topology, &topology->allowed);
    return seat;
}

static Claim make_claim(const Topology *topology, const CpuSet *binding) {
    Claim claim = {.cores = topology_cores_of(topology, binding), .quota = cgroup_cpu_quota("")};
    /* A runtime that binds has narrowed this thread to its first place before main(). Only the
     * whole team shows what the rank was given. */
    if (threads_are_bound()) claim.cores = observe_threads(topology).claim.cores;
    if (user_set_threads() || !threads_use_openmp()) claim.threads = threads_count();
    return claim;
}

static Share agree_on_share(const Node *node, const Claim *mine) {
    const int ranks = node_count(node);
    Claim *claim = memory_allocate((size_t)ranks, sizeof *claim);
    Share *share = memory_allocate((size_t)ranks, sizeof *share);
    node_gather(node, mine, sizeof *mine, claim);
    share_cores(claim, ranks, share);
    const Share result = share[node_self(node)];
    memory_release(share);
    memory_release(claim);
    return result;
}

typedef struct {
    const Topology *topology;
    const CpuSet *binding; /* The launcher's, which may hold only part of a core. */
    Share share;
} Seating;

static void take_seat(void *context, Team team) {
    const Seating *seating = context;
    CpuSet cores = seating->share.cores;
    /* OMP_THREAD_LIMIT can make the team smaller than its share. */
    if (seating->share.hold == HOLD_PINNED && team.count == seating->share.threads) {
        int core = -1;
        for (int i = 0; i <= team.self; i++) core = cpu_set_next(&cores, core + 1);
        cores = (CpuSet){0};
        cpu_set_add(&cores, core);
    }
    CpuSet cpus = topology_cpus_of(seating->topology, &cores);
    cpu_set_intersect(&cpus, seating->binding);
    cpu_set_bind_thread(&cpus);
}

static void place_threads(const Node *node, const Topology *topology) {
    const CpuSet binding = cpu_set_of_thread();
    const Claim claim = make_claim(topology, &binding);
    Seating seating = {topology, &binding, agree_on_share(node, &claim)};
    threads_set_count(seating.share.threads);
    if (seating.share.hold != HOLD_NONE && !threads_are_bound() && !user_forbids_pinning())
        threads_run(take_seat, &seating);
}

/* The shares cover every core that a rank claimed, so what no seat reaches is what the binding
 * shuts out. */
static void prepare_advice(Placement *placement) {
    const int ranks = node_count(placement->node);
    Launch launch = {.job_ranks = ranks_count(),
                     .has_mpi = ranks_use_mpi(),
                     .has_openmp = threads_use_openmp(),
                     .openmp_binds = threads_are_bound(),
                     .threads_are_set = threads_use_openmp() && user_set_threads()};
    Claim *claim = memory_allocate((size_t)ranks, sizeof *claim);
    for (int rank = 0; rank < ranks; rank++) {
        claim[rank] = placement->seat[rank].claim;
        cpu_set_unite(&launch.allowed, &placement->seat[rank].allowed);
    }
    advise_on_placement(claim, ranks, &launch, placement->advice, sizeof placement->advice);
    memory_release(claim);
}

Placement *placement_create(const Node *node) {
    Placement *placement = memory_allocate(1, sizeof *placement);
    placement->node = node;
    placement->topology = topology_load("");
    place_threads(node, &placement->topology);
    const Seat mine = observe_threads(&placement->topology);
    placement->seat = memory_allocate((size_t)node_count(node), sizeof mine);
    node_gather(node, &mine, sizeof mine, placement->seat);
    prepare_advice(placement);
    return placement;
}

void placement_destroy(Placement *placement) {
    if (!placement) return;
    topology_destroy(&placement->topology);
    memory_release(placement->seat);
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
    const Seat *seat = &placement->seat[node_self(placement->node)];
    const CpuSet cpus = topology_cpus_of(&placement->topology, &seat->claim.cores);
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

void placement_describe(const Placement *placement, int node_rank, char *text, size_t size) {
    const Seat *seat = &placement->seat[node_rank];
    char cores[48], gpu[64] = "";
    cpu_set_format(&seat->claim.cores, cores, sizeof cores);
    const int index = placement->uses_gpus ? placement->gpu[node_rank].index : -1;
    if (index >= 0)
        snprintf(gpu, sizeof gpu, ", GPU %d at %s", index,
                 placement->view[node_rank].gpu[index].bus_id);
    snprintf(text, size, "%d thread%s %s core%s %s%s", seat->claim.threads,
             seat->claim.threads == 1 ? "" : "s", seat->is_pinned ? "pinned to" : "on",
             cpu_set_count(&seat->claim.cores) == 1 ? "" : "s", cores, gpu);
}

const char *placement_advice(const Placement *placement) {
    return placement->advice[0] ? placement->advice : NULL;
}
