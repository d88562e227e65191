/* What a device asks of a level's schedule. */
#pragma once

#include "base/method.h"

typedef struct {
    Smoother smoother;
    int level;
    int lanes;              /* Rows in a slice. */
    int threads;            /* That the rows are shared out to. */
    int workers;            /* Bundles that the machine runs at once: `threads` on a CPU. */
    int block_size, colors; /* As in Method. */
    const Row *injected;    /* The rows that the next coarser level takes; NULL on the coarsest. */
    Row injected_count;
    int64_t cache; /* Bytes that a thread's tiles may fill; 0 for a device that wants no tiles. */
    bool can_bypass_cache; /* What is read for the last time need not push the rest out of it. */
    Techniques techniques;
    /* For `auto`: the finest level's rows on all ranks, and whether it has left natural order. */
    double global_rows;
    bool finest_is_reordered;
} ScheduleRequest;
