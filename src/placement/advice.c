#include "placement/advice.h"

#include "base/memory.h"

#include <stdio.h>

typedef struct {
    int ranks, threads;
    int reached; /* Cores that some thread can run on. */
    int usable;  /* Cores that the cgroups allow and pay for. */
    bool is_crowded;
} Census;

/* The sum of the ranks' distinct CPU quotas; INT_MAX if a rank has none. */
static int cores_paid_for(const Claim *seat, int ranks) {
    int cores = 0;
    for (int rank = 0; rank < ranks; rank++) {
        if (seat[rank].quota.cores == 0) return INT_MAX;
        int first = 0;
        while (seat[first].quota.group != seat[rank].quota.group) first++;
        if (first == rank) cores += seat[rank].quota.cores;
    }
    return cores;
}

static Census take_census(const Claim *seat, int ranks, const CpuSet *allowed) {
    Census census = {.ranks = ranks, .usable = cpu_set_count(allowed)};
    const int paid_for = cores_paid_for(seat, ranks);
    if (paid_for < census.usable) census.usable = paid_for;
    Share *share = memory_allocate((size_t)ranks, sizeof *share);
    share_cores(seat, ranks, share);
    for (int rank = 0; rank < ranks; rank++) {
        census.threads += seat[rank].threads;
        census.reached += cpu_set_count(&share[rank].cores);
        census.is_crowded |= share[rank].hold == HOLD_NONE;
    }
    memory_release(share);
    return census;
}

static void advise_fewer_threads(const Census *census, char *text, size_t size) {
    char remedy[96] = "Unset OMP_NUM_THREADS to get one thread on each core.";
    if (census->ranks > census->usable)
        snprintf(remedy, sizeof remedy, "Start at most %d on a node: mpirun --map-by ppr:%d:node",
                 census->usable, census->usable);
    snprintf(text, size, "%d %s outnumber the %d core%s that this job may use on this node. %s",
             census->ranks > census->usable ? census->ranks : census->threads,
             census->ranks > census->usable ? "ranks" : "threads", census->usable,
             census->usable == 1 ? "" : "s", remedy);
}

/* How to get every usable core to work. */
static void word_remedy(const Census *census, const Launch *launch, char *text, size_t size) {
    const bool sets_idle_count = launch->threads_are_set && census->threads < census->usable;
    char unset[80] = "";
    if (launch->openmp_binds || sets_idle_count)
        snprintf(unset, sizeof unset, "env%s%s ", sets_idle_count ? " -u OMP_NUM_THREADS" : "",
                 launch->openmp_binds ? " -u OMP_PROC_BIND -u OMP_PLACES" : "");
    if (!launch->has_mpi)
        snprintf(text, size, "Start it without a binding: %sxhpcg", unset);
    else if (!launch->has_openmp)
        snprintf(text, size,
                 "This build has no threads, so start a rank on each core: "
                 "mpirun --map-by ppr:%d:node --bind-to none xhpcg",
                 census->usable);
    else
        snprintf(text, size, "Let xhpcg place the threads: %smpirun -np %d --bind-to none xhpcg",
                 unset, launch->job_ranks);
}

void advise_on_placement(const Claim *seat, int ranks, const Launch *launch, char *text,
                         size_t size) {
    const Census census = take_census(seat, ranks, &launch->allowed);
    const bool can_spread = launch->has_mpi || launch->has_openmp;
    char remedy[200];
    word_remedy(&census, launch, remedy, sizeof remedy);
    text[0] = '\0';
    if (census.threads > census.usable)
        advise_fewer_threads(&census, text, size);
    else if (census.is_crowded)
        snprintf(text, size,
                 "Threads outnumber the cores that they are bound to, though this node has enough. "
                 "%s",
                 remedy);
    else if (can_spread && 2 * census.reached <= census.usable)
        snprintf(text, size, "The binding leaves %d of this node's %d cores idle. %s",
                 census.usable - census.reached, census.usable, remedy);
}
