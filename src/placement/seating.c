#include "placement/seating.h"

#include "base/memory.h"
#include "machine/cache.h"
#include "machine/launcher.h"
#include "machine/threads.h"
#include "placement/speeds.h"

#include <stdlib.h>
#include <strings.h>

bool seating_has_given_threads(void) {
    const char *count = getenv("OMP_NUM_THREADS");
    return threads_use_openmp() && count && strtol(count, NULL, 10) > 0;
}

static bool user_forbids_pinning(void) {
    const char *policy = getenv("OMP_PROC_BIND");
    return policy && strcasecmp(policy, "false") == 0;
}

/* The caller releases the result. */
static Claim *gather_claims(const Node *node, const Topology *topology, const CpuSet *cpus,
                            int threads) {
    const Claim mine = {topology_cores_of(topology, cpus), threads, cgroup_cpu_quota("")};
    Claim *claim = memory_allocate((size_t)node_count(node), sizeof *claim);
    node_gather(node, &mine, sizeof mine, claim);
    return claim;
}

typedef struct {
    const Topology *topology;
    const CpuSet *reach; /* The rank's hardware threads, which may be only part of a core. */
    CoreShare share;
} Move;

static Move plan_move(const Node *node, const Topology *topology, const CpuSet *reach,
                      const Claim *claim) {
    CoreShare *share = memory_allocate((size_t)node_count(node), sizeof *share);
    share_cores(claim, node_count(node), share);
    Move move = {topology, reach, share[node_self(node)]};
    if (move.share.hold == HOLD_NONE) move.share.cores = claim[node_self(node)].cores;
    memory_release(share);
    return move;
}

static void take_seat(void *context, Team team) {
    const Move *move = context;
    CpuSet cores = move->share.cores;
    /* OMP_THREAD_LIMIT can make the team smaller than its share. */
    if (move->share.hold == HOLD_PINNED && team.count == move->share.threads) {
        int core = -1;
        for (int i = 0; i <= team.self; i++) core = cpu_set_next(&cores, core + 1);
        cores = (CpuSet){0};
        cpu_set_add(&cores, core);
    }
    CpuSet cpus = topology_cpus_of(move->topology, &cores);
    cpu_set_intersect(&cpus, move->reach);
    cpu_set_bind_thread(&cpus);
}

static void note_binding(void *context, Team team) {
    CpuSet *binding = context;
    binding[team.self] = cpu_set_of_thread();
}

/* What one rank tells the others. */
typedef struct {
    CpuSet cpus, allowed;
    bool is_pinned;
} Sighting;

static Sighting sight_threads(const Topology *topology) {
    Sighting sighting = {.allowed = topology->allowed, .is_pinned = true};
    const int threads = threads_count();
    CpuSet *binding = memory_allocate((size_t)threads, sizeof *binding), taken = {0};
    threads_run(note_binding, binding);
    for (int thread = 0; thread < threads; thread++) {
        const CpuSet cores = topology_cores_of(topology, &binding[thread]);
        sighting.is_pinned &= cpu_set_count(&cores) == 1 && !cpu_sets_meet(&cores, &taken);
        cpu_set_unite(&taken, &cores);
        cpu_set_unite(&sighting.cpus, &binding[thread]);
    }
    memory_release(binding);
    return sighting;
}

static Seating observe(const Node *node, const Topology *topology) {
    const Sighting mine = sight_threads(topology);
    Seating seating = {.ranks = node_count(node),
                       .seat = gather_claims(node, topology, &mine.cpus, threads_count())};
    Sighting *sighting = memory_allocate((size_t)seating.ranks, sizeof *sighting);
    Claim *on_cpus = memory_allocate((size_t)seating.ranks, sizeof *on_cpus);
    node_gather(node, &mine, sizeof mine, sighting);
    CpuSet allowed = {0};
    for (int rank = 0; rank < seating.ranks; rank++) {
        if (sighting[rank].is_pinned) cpu_set_add(&seating.pinned, rank);
        cpu_set_unite(&allowed, &sighting[rank].allowed);
        on_cpus[rank] =
            (Claim){.cores = sighting[rank].cpus, .threads = seating.seat[rank].threads};
    }
    seating.allowed = topology_cores_of(topology, &allowed);
    seating.is_stacked = claims_are_crowded(on_cpus, seating.ranks);
    memory_release(on_cpus);
    memory_release(sighting);
    return seating;
}

static Seating seat_within(const Node *node, const Topology *topology, const CpuSet *reach) {
    const bool is_fixed = seating_has_given_threads() || !threads_use_openmp();
    const bool binds = !threads_are_bound() && !user_forbids_pinning();
    Claim *claim = gather_claims(node, topology, reach, is_fixed ? threads_count() : 0);
    const CpuSet slow = binds ? drop_slow_cores(topology, claim, node_count(node)) : (CpuSet){0};
    Move move = plan_move(node, topology, reach, claim);
    memory_release(claim);
    threads_set_count(move.share.threads);
    if (binds) threads_run(take_seat, &move);
    Seating seating = observe(node, topology);
    seating.slow = slow;
    return seating;
}

/* Threads on each hardware thread of a core are a choice, unless there is a core for every one. */
bool seating_gains_from(const Seating *seating, const Claim *wider) {
    const CpuSet now = claimed_cores(seating->seat, seating->ranks);
    const CpuSet then = claimed_cores(wider, seating->ranks);
    return cpu_set_count(&then) > cpu_set_count(&now) &&
           claims_are_crowded(seating->seat, seating->ranks) &&
           (seating->is_stacked || !claims_are_crowded(wider, seating->ranks));
}

/* OpenMP's places know nothing of other ranks, and Open MPI's binding knows nothing of threads. If
 * they crowd the threads, those move within what the launcher itself was given. */
static void relieve(Seating *seating, const Node *node, const Topology *topology, CpuSet reach) {
    if (launcher_of_process().may_have_bound && !user_forbids_pinning()) {
        CpuSet launchers = cpu_set_of_parent();
        cpu_set_intersect(&launchers, &topology->allowed);
        cpu_set_unite(&reach, &launchers);
    }
    Claim *wider = gather_claims(node, topology, &reach, threads_count());
    if (seating_gains_from(seating, wider)) {
        const CpuSet slow = drop_slow_cores(topology, wider, seating->ranks);
        Move move = plan_move(node, topology, &reach, wider);
        if (!user_forbids_pinning()) threads_run(take_seat, &move);
        seating_destroy(seating);
        *seating = observe(node, topology);
        seating->slow = slow;
        seating->was_moved = true;
    }
    memory_release(wider);
}

Seating seating_create(const Node *node, const Topology *topology) {
    CpuSet reach = cpu_set_of_thread();
    /* A runtime that binds may have narrowed this thread to its first place before main(). */
    if (threads_are_bound()) {
        const CpuSet places = threads_places();
        cpu_set_unite(&reach, &places);
    }
    Seating seating = seat_within(node, topology, &reach);
    relieve(&seating, node, topology, reach);
    return seating;
}

void seating_destroy(Seating *seating) {
    memory_release(seating->seat);
}

size_t seating_cache(const Seating *seating, const Topology *topology, int rank) {
    double *load = memory_allocate((size_t)topology->cores, sizeof *load);
    for (int core = 0; core < topology->cores; core++) {
        load[core] = !cpu_set_has(&seating->allowed, core);
        for (const Claim *seat = seating->seat; seat < seating->seat + seating->ranks; seat++)
            if (cpu_set_has(&seat->cores, core))
                load[core] += (double)seat->threads / cpu_set_count(&seat->cores);
    }
    const size_t bytes = cache_per_thread(topology, load, &seating->seat[rank].cores);
    memory_release(load);
    return bytes;
}
