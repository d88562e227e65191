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

/* A thread has two queues of tasks, and takes from them by turns. The lead queue has the forward
 * steps, and the trail queue the backward ones and the residuals. */
typedef enum { LEAD, TRAIL, QUEUES } Queue;

/* That another thread has finished this many tasks of one queue. */
typedef struct {
    int counter; /* thread * QUEUES + queue */
    int count;
} Wait;

typedef struct {
    int segment;
    int after; /* The tasks of this thread's other queue that must have finished. */
    int first_wait, waits;
    bool is_residual;
    bool is_awaited; /* By another thread. */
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
    Task *task[QUEUES];
    int tasks[QUEUES];
    Wait *wait;
    double *ring;     /* For what a forward step keeps, where the backward one follows soon. */
    Extract injected; /* Where the schedule forms no residual. Part of Injection.fine. */
    Extract coupling; /* E, for part of Halo.surface. */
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
    Progress *progress; /* QUEUES for each thread, all 0 at the start. */
} Sweep;
