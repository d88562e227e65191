#include "placement/speeds.h"

#include "base/memory.h"

#include <math.h>

/* A speed or a rate counts as higher from this factor on. Less would take the few cores that boost
 * highest for a kind of their own. */
static const double NOTABLY = 1.1;

/* Infinite if there are no cores. */
static double slowest_of(const Topology *topology, const CpuSet *cores) {
    double speed = INFINITY;
    for (int core = cpu_set_next(cores, 0); core >= 0; core = cpu_set_next(cores, core + 1))
        speed = fmin(speed, topology_speed(topology, core));
    return speed;
}

static CpuSet slowest_kind(const Topology *topology, const CpuSet *cores) {
    const double limit = NOTABLY * slowest_of(topology, cores);
    CpuSet kind = {0};
    for (int core = cpu_set_next(cores, 0); core >= 0; core = cpu_set_next(cores, core + 1))
        if (topology_speed(topology, core) < limit) cpu_set_add(&kind, core);
    return kind;
}

bool speeds_are_mixed(const Topology *topology, const CpuSet *cores) {
    const CpuSet slowest = slowest_kind(topology, cores);
    return !cpu_sets_equal(&slowest, cores);
}

/* 0 if threads would outnumber cores. */
static double rate_without(const Topology *topology, const CpuSet *dropped, const Claim *claim,
                           int ranks) {
    Claim *rest = memory_allocate((size_t)ranks, sizeof *rest);
    CoreShare *share = memory_allocate((size_t)ranks, sizeof *share);
    for (int rank = 0; rank < ranks; rank++) {
        rest[rank] = claim[rank];
        cpu_set_remove(&rest[rank].cores, dropped);
    }
    share_cores(rest, ranks, share);
    double rate = INFINITY;
    for (const CoreShare *own = share; own < share + ranks; own++)
        rate = own->hold == HOLD_NONE
                   ? 0.0
                   : fmin(rate, own->threads * slowest_of(topology, &own->cores));
    memory_release(share);
    memory_release(rest);
    return rate;
}

CpuSet drop_slow_cores(const Topology *topology, Claim *claim, int ranks) {
    CpuSet kept = claimed_cores(claim, ranks), dropped = {0}, best = {0};
    double best_rate = rate_without(topology, &dropped, claim, ranks);
    while (speeds_are_mixed(topology, &kept)) {
        const CpuSet kind = slowest_kind(topology, &kept);
        cpu_set_remove(&kept, &kind);
        cpu_set_unite(&dropped, &kind);
        const double rate = rate_without(topology, &dropped, claim, ranks);
        if (rate <= NOTABLY * best_rate) continue;
        best_rate = rate;
        best = dropped;
    }
    for (int rank = 0; rank < ranks; rank++) cpu_set_remove(&claim[rank].cores, &best);
    return best;
}
