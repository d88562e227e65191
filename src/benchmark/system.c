#include "benchmark/system.h"

#include "base/clock.h"
#include "benchmark/rating.h"
#include "reference/reference.h"

enum { MAX_ITERATIONS = 10 * REFERENCE_ITERATIONS };

static double start_together(void) {
    ranks_barrier();
    return clock_seconds();
}

static double slowest_since(double start) {
    double seconds = clock_seconds() - start;
    ranks_reduce(&seconds, 1, REDUCE_MAX);
    return seconds;
}

double system_set_up(System *system, Device *device, const Config *config) {
    const bool with_matrices = config->method.kernels != KERNELS_STENCIL;
    const double start = start_together();
    *system = (System){
        .problem = problem_create(device, &config->domain, stencil_of_hpcg(), with_matrices)};
    return slowest_since(start);
}

double system_optimise(System *system, const Method *method) {
    Device *device = system->problem->device;
    const double start = start_together();
    system->backend = device->ops->create_backend(device, system->problem, method);
    system->solver = solver_create(system->backend, system->problem);
    return slowest_since(start);
}

System system_for_reference(const System *system, const Platform *platform, const Config *config) {
    System reference = {.problem = system->problem, .borrows_problem = true};
    if (platform_uses_gpu(platform)) system_set_up(&reference, platform->cpu, config);
    reference.backend = reference_create(reference.problem, SWEEP_PIPELINED);
    reference.solver = solver_create(reference.backend, reference.problem);
    return reference;
}

double system_time_kernels(const System *system, int calls) {
    Device *device = system->problem->device;
    double *x = solver_allocate(system->solver), *y = solver_allocate(system->solver);
    device->ops->transfer(device, (Transfer){.count = system->backend->layout[0].length,
                                             .source = solver_rhs(system->solver),
                                             .target = x});
    const double start = start_together();
    for (int call = 0; call < calls; call++) {
        solver_multiply(system->solver, x, y);
        solver_precondition(system->solver, y, x);
    }
    device->ops->finish(device);
    const double seconds = slowest_since(start);
    device->ops->release(device, x);
    device->ops->release(device, y);
    return seconds / calls;
}

static Outcome solve(const System *system, double tolerance, int max_iterations) {
    return cg_solve(system->solver, (Goal){.rhs = solver_rhs(system->solver),
                                           .preconditioned = true,
                                           .tolerance = tolerance,
                                           .min_iterations = REFERENCE_ITERATIONS,
                                           .max_iterations = max_iterations});
}

double system_find_tolerance(const System *reference) {
    return solve(reference, 0.0, REFERENCE_ITERATIONS).scaled_residual;
}

Outcome system_count_iterations(const System *system, double tolerance) {
    Outcome outcome = solve(system, tolerance, MAX_ITERATIONS);
    /* A solve that broke down stopped sooner. */
    if (outcome.iterations < REFERENCE_ITERATIONS) outcome.iterations = REFERENCE_ITERATIONS;
    return outcome;
}

Outcome system_run_set(const System *system, int iterations, double *seconds) {
    Device *device = system->problem->device;
    const double start = start_together();
    device->ops->stamp(device, ACCOUNT_IDLE);
    const Outcome outcome = cg_run_set(system->solver, iterations);
    *seconds = slowest_since(start);
    return outcome;
}

Holdings system_destroy(System *system) {
    const Device *device = system->problem->device;
    Holdings holdings = {.all = (double)device->live_bytes};
    if (system->backend) {
        solver_destroy(system->solver);
        const size_t with_backend = device->live_bytes;
        system->backend->ops->destroy(system->backend);
        holdings.backend = (double)(with_backend - device->live_bytes);
    }
    if (!system->borrows_problem) problem_destroy(system->problem);
    *system = (System){0};
    return holdings;
}
