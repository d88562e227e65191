/* A sparse matrix in slices of eight rows, as the SIMD kernels read it.
 *
 * Slot k of a slice holds one entry of each row: eight values and eight column indices. A row's
 * entries keep their order, so its sum is the same wherever the row lies. Consecutive slots whose
 * columns all lie within 65536 of one base form a run of 16-bit offsets; the others form runs of
 * 32-bit columns. Each thread has its own slices of each part, as a stream that reads both ways. */
#pragma once

#include "machine/progress.h"
#include "solver/formula.h"

enum { SLICE = 8 };

typedef struct {
    Row base;
    uint8_t slots;
    bool wide;        /* Its indices take 32 bits, which is two items of Stream.index. */
    bool first, last; /* Of its slice, which has at least one run. */
} SlotRun;

/* A place between two slices of a stream, in items of each of its arrays. */
typedef struct {
    Offset run, index, value;
} Mark;

typedef struct {
    SlotRun *run;
    uint16_t *index;
    double *value;
    Mark end;
} Stream;

/* Some consecutive slices of one piece: what a task works on. */
typedef struct {
    Row first_slice;
    Row ring_place; /* Where its kept values go in Portion.ring; -1 for Sweep.scratch. */
    Mark lower, upper;
} Segment;

typedef enum { STEP_FORWARD, STEP_BACKWARD, STEP_RESIDUAL, STEPS } Step;

/* That another thread has finished this many of its tasks. */
typedef struct {
    int thread, count;
} Wait;

/* One step of one segment. */
typedef struct {
    int segment;
    Step step;
    int first_wait, waits;
    bool is_awaited;   /* By another thread. */
    bool is_cached;    /* The segment's previous step should have left its matrix in the cache. */
    bool has_residual; /* The segment has such a step. */
} Task;

/* Some rows, copied into a stream of their own: items of one of a level's lists. */
typedef struct {
    Stream stream;
    Row first, count;
} Extract;

/* One thread's rows of one level. */
typedef struct {
    Stream lower, upper;
    Segment *segment; /* One more follows, where the last one ends. */
    int segments;
    Task *task; /* In the order that they are taken. */
    int tasks;
    Wait *wait;
    bool fetches_ahead;  /* Tasks that work in the cache keep the memory busy meanwhile. */
    bool bypasses_cache; /* The matrix does, when a kernel reads it for the last time. */
    double *ring;        /* For what a forward step keeps, where the backward one follows soon. */
    Extract injected;    /* Where the schedule forms no residual. Part of Injection.fine. */
    Extract coupling;    /* E, for part of Halo.surface. */
} Portion;

/* One symmetric sweep, for all threads. */
typedef struct {
    SweepFormulas formulas;
    const double *r, *diagonal, *inverse_diagonal;
    double *x;
    double *scratch;
    bool forms_residual; /* Residual tasks leave r - Ax in the scratch; otherwise they are skipped.
                          */
    bool keeps_change;   /* FORMULA_CORRECTING leaves what it took off x in the scratch. */
    bool wants_dot;
    Progress *progress; /* One for each thread, all 0 at the start. */
} Sweep;
