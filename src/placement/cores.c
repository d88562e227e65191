#include "placement/cores.h"

#include "base/memory.h"
#include "machine/threads.h"

static int64_t weight_of(const Claim *claim) {
    return claim->threads > 0 ? claim->threads : 1;
}

/* The claimant that so far has the fewest cores for each thread that it wants. */
static int neediest(const Claim *claim, int ranks, const int *held, int core) {
    int best = -1;
    for (int rank = 0; rank < ranks; rank++) {
        if (!cpu_set_has(&claim[rank].cores, core)) continue;
        if (best < 0 || held[rank] * weight_of(&claim[best]) < held[best] * weight_of(&claim[rank]))
            best = rank;
    }
    return best;
}

/* The least contested cores go first, so that a rank with cores of its own leaves the others. */
static void deal_cores(const Claim *claim, int ranks, CoreShare *share) {
    int *claimants = memory_allocate(MAX_CPUS, sizeof *claimants);
    int *held = memory_allocate((size_t)ranks, sizeof *held);
    for (int rank = 0; rank < ranks; rank++) {
        const CpuSet *cores = &claim[rank].cores;
        for (int core = cpu_set_next(cores, 0); core >= 0; core = cpu_set_next(cores, core + 1))
            claimants[core]++;
    }
    for (int rivals = 1; rivals <= ranks; rivals++)
        for (int core = 0; core < MAX_CPUS; core++) {
            if (claimants[core] != rivals) continue;
            const int rank = neediest(claim, ranks, held, core);
            cpu_set_add(&share[rank].cores, core);
            held[rank]++;
        }
    memory_release(held);
    memory_release(claimants);
}

/* Pools the cores of the ranks that claim what `first` does, and cuts them into even runs in rank
 * order. A run then stays inside one package or NUMA node wherever the counts allow. */
static void cut_into_runs(const Claim *claim, int ranks, int first, CoreShare *share) {
    CpuSet pool = {0};
    int64_t total_weight = 0;
    for (int rank = 0; rank < ranks; rank++) {
        if (!cpu_sets_equal(&claim[rank].cores, &claim[first].cores)) continue;
        if (rank < first) return; /* That rank's turn has done it. */
        cpu_set_unite(&pool, &share[rank].cores);
        total_weight += weight_of(&claim[rank]);
    }
    const int64_t cores = cpu_set_count(&pool);
    int64_t weight = 0, dealt = 0;
    for (int rank = first, core = -1; rank < ranks; rank++) {
        if (!cpu_sets_equal(&claim[rank].cores, &claim[first].cores)) continue;
        weight += weight_of(&claim[rank]);
        share[rank].cores = (CpuSet){0};
        for (; (dealt + 1) * total_weight <= cores * weight; dealt++) {
            core = cpu_set_next(&pool, core + 1);
            cpu_set_add(&share[rank].cores, core);
        }
    }
}

/* This rank's part of its cgroup's CPU time, in cores. More threads would only be throttled. */
static int part_of_quota(const Claim *claim, int ranks, int self) {
    Team sharers = {0, 0};
    for (int rank = 0; rank < ranks; rank++) {
        if (claim[rank].quota.group != claim[self].quota.group) continue;
        sharers.self += rank < self;
        sharers.count++;
    }
    const Range part = team_share(sharers, claim[self].quota.cores);
    return (int)(part.end - part.begin);
}

static int threads_for(const Claim *claim, int ranks, int self, int cores) {
    if (claim[self].threads > 0) return claim[self].threads;
    const int paid_for = claim[self].quota.cores > 0 ? part_of_quota(claim, ranks, self) : cores;
    const int threads = paid_for < cores ? paid_for : cores;
    return threads > 0 ? threads : 1;
}

/* Ranks whose claims overlap take the loosest hold that any of them needs. */
static Hold hold_for(const Claim *claim, int ranks, int self, const CoreShare *share) {
    Hold hold = HOLD_PINNED;
    for (int rank = 0; rank < ranks; rank++) {
        if (rank != self && !cpu_sets_meet(&claim[rank].cores, &claim[self].cores)) continue;
        const int cores = cpu_set_count(&share[rank].cores);
        if (share[rank].threads > cores) return HOLD_NONE;
        if (share[rank].threads < cores) hold = HOLD_CONFINED;
    }
    return hold;
}

void share_cores(const Claim *claim, int ranks, CoreShare *share) {
    for (int rank = 0; rank < ranks; rank++) share[rank] = (CoreShare){0};
    deal_cores(claim, ranks, share);
    for (int rank = 0; rank < ranks; rank++) cut_into_runs(claim, ranks, rank, share);
    for (int rank = 0; rank < ranks; rank++)
        share[rank].threads = threads_for(claim, ranks, rank, cpu_set_count(&share[rank].cores));
    for (int rank = 0; rank < ranks; rank++) share[rank].hold = hold_for(claim, ranks, rank, share);
}

bool claims_are_crowded(const Claim *claim, int ranks) {
    CoreShare *share = memory_allocate((size_t)ranks, sizeof *share);
    share_cores(claim, ranks, share);
    bool is_crowded = false;
    for (int rank = 0; rank < ranks; rank++) is_crowded |= share[rank].hold == HOLD_NONE;
    memory_release(share);
    return is_crowded;
}

CpuSet claimed_cores(const Claim *claim, int ranks) {
    CpuSet cores = {0};
    for (int rank = 0; rank < ranks; rank++) cpu_set_unite(&cores, &claim[rank].cores);
    return cores;
}
