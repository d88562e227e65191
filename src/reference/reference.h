/* The back end of plain kernels in natural order: the oracle for the others. */
#pragma once

#include "solver/backend.h"

typedef enum {
    SWEEP_SEQUENTIAL, /* On one thread, as the reference code does. Runs any matrix. */
    SWEEP_PIPELINED,  /* The same arithmetic on all threads, a plane of the box to each. */
} SweepMode;

/* The problem's device must work in host memory. The matrices are used in place; a problem without
 * them has each row generated as it is needed. */
Backend *reference_create(const Problem *problem, SweepMode mode);
