/* A sparse matrix in slices of eight rows, as the SIMD kernels read it.
 *
 * Slot k of a slice holds one entry of each row: eight values and eight column indices. Slots whose
 * columns all lie within 65536 of one base form a run of 16-bit offsets; the others form runs of
 * 32-bit columns. Each thread has its own slices of each part, as a stream that reads both ways. */
#pragma once

#include "base/types.h"
#include "machine/progress.h"

enum { SLICE = 8 };

typedef struct {
    Row base;
    uint8_t slots;
    bool wide;        /* Its indices take 32 bits, which is two items of Stream.index. */
    bool first, last; /* Of its slice, which has at least one run. */
} Run;

/* A place in a stream. */
typedef struct {
    Run *run;
    uint16_t *index;
    double *value;
} Cursor;

typedef struct {
    Cursor begin, end;
} Stream;

/* A thread may start a task once another has published this count. */
typedef struct {
    int thread;
    Row count;
} Wait;

typedef enum { FORWARD, BACKWARD } Direction;

/* Consecutive slices of one stage. After a task that others wait for, a thread publishes how many
 * slices it has swept, counting on through the backward sweep. */
typedef struct {
    Row slices;
    int first_wait[2], waits[2]; /* By Direction. */
} Task;

/* One thread's rows of one level. */
typedef struct {
    Row first_slice, slices;
    Stream lower, upper;
    Stream injected;                    /* The injected rows of L, eight to a slice. */
    Row first_injected, injected_count; /* Their place in the level's lists of injected rows. */
    Stream coupling;                    /* E, for a share of the halo's surface rows. */
    Row first_coupled, coupled_count;
    Task *task;
    int tasks;
    Wait *wait;
} Share;

typedef enum {
    SWEEP_FROM_ZERO, /* Forward reads L alone. */
    SWEEP_FROM_X,
} SweepStart;

/* One symmetric sweep, for all threads. */
typedef struct {
    SweepStart start;
    const double *r, *inverse_diagonal;
    double *x;
    /* If not NULL, the backward sweep reuses the forward one's sums. After a sweep from zero it
     * holds what the backward sweep took off x. */
    double *scratch;
    bool wants_dot;
    Progress *progress;
} Sweep;
