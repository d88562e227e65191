#include "placement/advice.h"

#include "base/text.h"

typedef struct {
    int ranks, threads;
    int reached; /* Cores that some thread can run on. */
    int usable;  /* Cores that the cgroups allow and pay for, and that are fast enough to help. */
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

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static Census take_census(const Seating *seating) {
    const CpuSet reached = claimed_cores(seating->seat, seating->ranks);
    CpuSet usable = seating->allowed;
    cpu_set_remove(&usable, &seating->slow);
    Census census = {
        .ranks = seating->ranks,
        .reached = cpu_set_count(&reached),
        .usable = lesser(cpu_set_count(&usable), cores_paid_for(seating->seat, seating->ranks))};
    for (int rank = 0; rank < seating->ranks; rank++) census.threads += seating->seat[rank].threads;
    return census;
}

#define APPEND(advice, ...) text_append((advice)->text, sizeof(advice)->text, __VA_ARGS__)
#define SENTENCE(advice, ...)                                                                      \
    (APPEND(advice, "%s", (advice)->text[0] ? " " : ""), APPEND(advice, __VA_ARGS__))

/* The command that starts `on_node` ranks on each node and binds none. */
static void word_launch(Advice *advice, const Launch *launch, int ranks, int on_node) {
    switch (launch->launcher) {
    case LAUNCHER_OPEN_MPI:
        APPEND(advice, "mpirun -np %d --map-by ppr:%d:node --bind-to none ", ranks, on_node);
        break;
    case LAUNCHER_HYDRA: /* MPICH binds only when asked, and ignores Intel MPI's variable. */
        APPEND(advice, "I_MPI_PIN=off mpiexec -n %d -ppn %d ", ranks, on_node);
        break;
    case LAUNCHER_SLURM:
        APPEND(advice, "srun --ntasks=%d --ntasks-per-node=%d --cpus-per-task=%d --cpu-bind=none ",
               ranks, on_node, launch->hardware_threads / on_node);
        break;
    default:
        break;
    }
    APPEND(advice, "xhpcg");
}

/* How to get one thread onto every usable core. */
static void word_remedy(Advice *advice, const Census *census, const Launch *launch) {
    const bool recounts =
        census->ranks > census->usable || (!launch->has_openmp && census->ranks < census->usable);
    const int on_node = recounts ? census->usable : census->ranks;
    if (on_node < 1) return; /* A topology from a file may hold none of the job's cores. */
    const bool unsets_count = launch->threads_are_set && census->threads != census->usable;
    const bool has_line = launch->launcher == LAUNCHER_OPEN_MPI ||
                          launch->launcher == LAUNCHER_HYDRA || launch->launcher == LAUNCHER_SLURM;
    if (launch->launcher == LAUNCHER_NONE && !recounts)
        APPEND(advice, " Start it without a binding");
    else
        APPEND(advice, " Start %d rank%s on each node, without a binding", on_node,
               plural(on_node));
    if (!has_line && (recounts || launch->launcher != LAUNCHER_NONE)) {
        APPEND(advice, "%s.", unsets_count ? " or OMP_NUM_THREADS" : "");
        return;
    }
    APPEND(advice, ": ");
    if (launch->openmp_binds || unsets_count)
        APPEND(advice, "env%s%s ", unsets_count ? " -u OMP_NUM_THREADS" : "",
               launch->openmp_binds ? " -u OMP_PROC_BIND -u OMP_PLACES" : "");
    word_launch(advice, launch, recounts ? on_node * launch->job_nodes : launch->job_ranks,
                on_node);
}

/* Returns whether there is one. */
static bool word_fault(Advice *advice, const Census *census, const Seating *seating,
                       const Launch *launch) {
    const bool has_many_ranks = census->ranks > census->usable;
    const int busy = lesser(census->threads, census->reached);
    if (census->threads > census->usable)
        SENTENCE(advice, "%d %s outnumber the %d core%s that the job may use on the node.",
                 has_many_ranks ? census->ranks : census->threads,
                 has_many_ranks ? "ranks" : "threads", census->usable, plural(census->usable));
    else if (claims_are_crowded(seating->seat, seating->ranks))
        SENTENCE(advice,
                 "Threads outnumber the cores that they are bound to, though the node has enough.");
    else if (2 * busy <= census->usable && (launch->has_mpi || launch->has_openmp))
        SENTENCE(advice, "%s leaves %d of the node's %d cores idle.",
                 !launch->has_openmp       ? "This build has no threads, which"
                 : launch->threads_are_set ? "OMP_NUM_THREADS"
                                           : "The binding",
                 census->usable - busy, census->usable);
    else
        return false;
    return true;
}

Advice advise_on_placement(const Seating *seating, const Launch *launch) {
    const Census census = take_census(seating);
    Advice advice = {.is_ruinous = seating->is_stacked && census.reached < census.usable};
    if (seating->was_moved)
        APPEND(&advice,
               "%s binding would have crowded the threads onto too few cores, so xhpcg "
               "placed them itself.",
               launch->openmp_binds ? "OpenMP's" : "mpirun's");
    if (word_fault(&advice, &census, seating, launch)) word_remedy(&advice, &census, launch);
    return advice;
}
