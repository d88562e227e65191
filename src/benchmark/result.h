/* Everything that a run found. Every rank holds the same, except where it says otherwise. */
#pragma once

#include "benchmark/checks.h"
#include "benchmark/health.h"
#include "benchmark/rating.h"
#include "solver/backend.h"

/* One rank's seconds in a set. */
typedef struct {
    double compute;         /* Not waiting for other ranks. */
    double running, queued; /* Its first thread's: on a CPU, and ready but kept off one. */
} Usage;

typedef struct {
    double seconds, scaled_residual;
    double start; /* By this rank's clock_utc(). */
    Usage own;
} Set;

/* A solve's scaled residual after each iteration. */
typedef struct {
    int iterations;
    double residual[MAX_ITERATIONS];
} History;

/* Where the timed sets' time went. */
typedef struct {
    double seconds[ACCOUNTS]; /* The slowest rank's. */
    double bytes[ACCOUNTS];   /* Moved by all ranks. */
    double least_reduce_seconds, most_reduce_seconds, mean_reduce_seconds;

    int slowest_rank;      /* The one that computed longest. */
    double slowest_excess; /* How much longer that was than the mean, as a fraction. */
    HostName slowest_host;
} Profile;

typedef struct {
    Effort effort;
    double reference_seconds; /* One plain SpMV and one plain V-cycle. */
    double tolerance;         /* The reference solve's scaled residual, or the user's. */
    History reference_solve, fast_solve;
    Checks checks;
    Set *sets;           /* effort.sets of them. */
    int stopping_signal; /* That cut the sets short, or 0. */
    Profile profile;

    double live_bytes, backend_bytes; /* During the sets, over all ranks. */
    double peak_resident;             /* The most on any rank. */

    /* From the trials after the eight phases, and 0 until then: */
    double bandwidth; /* Bytes a second that all ranks stream at once. */
    Health health;    /* On rank 0 alone. */

    /* As this rank's back end describes itself: */
    Techniques techniques;
    Layout layout[LEVELS]; /* Without `position`. */
    char variant[64];
} Result;
