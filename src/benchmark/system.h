/* A problem with the kernels that solve it, and the steps that build and time them. All are
 * collective, and seconds are the slowest rank's. */
#pragma once

#include "benchmark/platform.h"
#include "benchmark/result.h"
#include "solver/cg.h"

typedef struct {
    Problem *problem;
    Backend *backend;
    Solver *solver;
    bool borrows_problem;
    size_t backend_bytes; /* Of the device's memory, on this rank. */
} System;

/* The two charged phases. Each returns its seconds. */
double system_set_up(System *system, Device *device, const Config *config);
double system_optimise(System *system, const Method *method);

/* The plain kernels on the CPU, for the problem of `system`, which is not yet optimised. */
System system_for_reference(const System *system, const Platform *platform, const Config *config);

/* The mean seconds of one SpMV and one V-cycle. */
double system_time_kernels(const System *system, int calls);
/* The scaled residual after the reference's 50 iterations. */
double system_find_tolerance(const System *reference, History *history);
/* Solves to that tolerance. Its iterations, never under 50, are those of a timed set. */
Outcome system_count_iterations(const System *system, double tolerance, History *history);
/* One timed set. */
Outcome system_run_set(const System *system, int iterations, double *seconds);

/* Accepts a system that was only set up. */
void system_destroy(System *system);
