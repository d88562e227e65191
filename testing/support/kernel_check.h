/* Checks any device's back end against plain loops over a CSR matrix. */
#pragma once

#include "test_problem.h"

/* The worst error, relative to the result's size, over every operation on every level, with the
 * back end's own diagonal, a stand-in and its own again. Sweeps are compared with a plain one in
 * the back end's order. A NaN, or padding that is not zero, counts as an infinite error. */
double kernel_error(Device *device, Method method, TestProblem problem);

typedef struct {
    double error;         /* As kernel_error() gives it. */
    uint64_t fingerprint; /* Of every vector's bits, in natural order. */
    bool has_tiles;       /* Level 0 has several for each thread. */
} KernelFindings;

KernelFindings kernel_check(Device *device, Method method, TestProblem problem);
