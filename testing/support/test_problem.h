/* Seeded random problems, in host memory, for checking kernels. */
#pragma once

#include "solver/backend.h"

typedef enum {
    /* A scrambled graph with random values, symmetric in structure alone. */
    TEST_UNSTRUCTURED,
    /* A box's 27-point graph, with a random weight for each direction. */
    TEST_STENCIL,
} TestKind;

typedef struct {
    TestKind kind;
    uint64_t seed;

    Row rows;  /* Unstructured: on level 0, a multiple of 8. */
    Row reach; /* Unstructured: the farthest neighbour. Far past 65536, indices must be wide. */

    Domain domain; /* Stencil: the box is this rank's, whatever ranks are really running. */
    int rank;

    /* When a forward sweep visits a row: lower first. NULL for a back end that keeps the order
     * which its Layout.smoother names. */
    int64_t (*turn)(const Box *box, Row row);
} TestProblem;

/* A problem with matrices and without a device or a right-hand side. */
Problem test_problem_create(TestProblem wanted);
void test_problem_destroy(Problem *problem);

/* A copy in the device's memory, with a right-hand side of zeros, for problem_destroy(). */
Problem *test_problem_send(const Problem *host, Device *device, bool with_matrices);
