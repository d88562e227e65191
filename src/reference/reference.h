/* The back end of plain kernels in natural order: the oracle for the others. */
#pragma once

#include "solver/backend.h"

typedef enum {
    SWEEP_SEQUENTIAL, /* On one thread, as the reference code does. Runs any matrix. */
    SWEEP_PIPELINED,  /* The same arithmetic on all threads, in bands of lines: see wavefront.h. */
} SweepMode;

/* The problem's device must work in host memory. The matrices are used in place; a problem without
 * them has each row generated as it is needed. */
Backend *reference_create(const Problem *problem, SweepMode mode);

/* With its problem and solver, for a box of level 0. The peak is that of validating it. */
Footprint footprint_of_reference(const Box *box, bool with_matrices);
