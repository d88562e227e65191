/* The tests that the fast kernels must pass. Each is collective and leaves the same verdict on
 * every rank. `log` may be NULL. */
#pragma once

#include "benchmark/result.h"
#include "benchmark/system.h"

/* The spectral and symmetry tests. */
void validate_kernels(const System *system, Checks *checks, FILE *log);

/* That the solve reached the reference's residual. */
void validate_convergence(Outcome solve, double tolerance, Checks *checks, FILE *log);

/* That every timed set repeated that solve. */
void validate_sets(const Set *sets, int64_t count, Outcome solve, Checks *checks);

/* That the latest set's x is as good as its recurrence says. */
void validate_solution(const System *system, Outcome set, Checks *checks, FILE *log);
