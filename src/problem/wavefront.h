/* Visits a box's x-lines on all threads, so that a 27-point sweep computes exactly what it would in
 * natural order. It uses the geometry, so it serves only the untimed reference solve and the
 * matrix-free kernels. */
#pragma once

#include "machine/progress.h"
#include "problem/box.h"

/* Some lines of one plane, to be taken from y towards `end`, which is not one of them. */
typedef struct {
    int z, y, end;
    int step; /* +1 in a forward sweep and -1 in a backward one. */
    int thread;
} Lines;

typedef struct {
    const Box *box;
    int step;
    void (*visit)(void *context, Lines lines);
    void *context;
    Progress *progress; /* Scratch, one for each thread. */
} Wavefront;

/* Which thread visits which lines is the same in every call. */
void wavefront_run(Wavefront wavefront);
