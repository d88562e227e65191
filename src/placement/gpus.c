#include "placement/gpus.h"

#include "base/memory.h"

#include <string.h>

/* One rank's wish for one GPU. The first field in which two differ says which is served first. */
typedef struct {
    int load;    /* Ranks already on the GPU: sharing one costs more than any distance. */
    int options; /* GPUs that the rank sees: one with a choice can still go elsewhere. */
    int distance;
    int rank, index;
} Wish;

static bool goes_first(Wish a, Wish b) {
    if (a.load != b.load) return a.load < b.load;
    if (a.options != b.options) return a.options < b.options;
    return a.distance < b.distance;
}

/* Its rank is -1 once every rank that sees a GPU has one. */
static Wish next_wish(const GpuView *view, int ranks, const GpuShare *share, const int *load) {
    Wish best = {.rank = -1};
    for (int rank = 0; rank < ranks; rank++) {
        if (share[rank].index >= 0) continue;
        for (int i = 0; i < view[rank].count; i++) {
            const Wish wish = {load[rank * MAX_GPUS + i], view[rank].count, view[rank].distance[i],
                               rank, i};
            if (best.rank < 0 || goes_first(wish, best)) best = wish;
        }
    }
    return best;
}

/* Ranks may know the same GPU by different numbers, so each has its own row of loads. */
static void add_load(const GpuView *view, int ranks, const GpuIdentity *taken, int *load) {
    for (int rank = 0; rank < ranks; rank++)
        for (int i = 0; i < view[rank].count; i++)
            load[rank * MAX_GPUS + i] +=
                strncmp(view[rank].gpu[i].uuid, taken->uuid, sizeof taken->uuid) == 0;
}

void share_gpus(const GpuView *view, int ranks, GpuShare *share) {
    int *load = memory_allocate((size_t)ranks * MAX_GPUS, sizeof *load);
    for (int rank = 0; rank < ranks; rank++) share[rank] = (GpuShare){.index = -1};
    for (;;) {
        const Wish wish = next_wish(view, ranks, share, load);
        if (wish.rank < 0) break;
        share[wish.rank].index = wish.index;
        add_load(view, ranks, &view[wish.rank].gpu[wish.index], load);
    }
    for (int rank = 0; rank < ranks; rank++)
        if (share[rank].index >= 0) share[rank].sharers = load[rank * MAX_GPUS + share[rank].index];
    memory_release(load);
}
