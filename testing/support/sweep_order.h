#pragma once

#include "test_problem.h"

/* A level's rows in the order of the back end's forward sweep, worked out without its kernels.
 * `position` is its layout's, in host memory. Free the list with memory_release(). */
Row *sweep_order(const Backend *backend, Method method, TestProblem wanted, const Problem *problem,
                 int level, const Row *position);
