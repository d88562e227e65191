/* Everything that a run found. Every rank holds the same. */
#pragma once

#include "benchmark/checks.h"
#include "benchmark/rating.h"
#include "solver/backend.h"

typedef struct {
    double seconds, scaled_residual;
} Set;

/* Where the timed sets' time went. */
typedef struct {
    double seconds[ACCOUNTS]; /* The slowest rank's. */
    double bytes[ACCOUNTS];   /* Moved by all ranks. */
    double least_reduce_seconds, most_reduce_seconds, mean_reduce_seconds;

    int slowest_rank;      /* The one that spent longest outside reductions. */
    double slowest_excess; /* How much longer that was than the mean, as a fraction. */
    char
        slowest_host[72]; /* Only lower-case letters, digits and punctuation that names may hold. */
} Profile;

typedef struct {
    Effort effort;
    double reference_seconds; /* One plain SpMV and one plain V-cycle. */
    Checks checks;
    Set *sets;        /* effort.sets of them. */
    bool interrupted; /* SIGUSR1 cut the sets short. */
    Profile profile;

    double live_bytes, backend_bytes; /* During the sets, over all ranks. */
    double peak_resident;             /* The most on any rank. */
    double bandwidth;                 /* Bytes a second that all ranks stream at once. */

    /* As the back end describes itself; here alone ranks may differ. */
    Techniques techniques;
    Layout layout[LEVELS]; /* Without `position`. */
    char variant[64];
} Result;
