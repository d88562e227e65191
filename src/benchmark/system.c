#include "benchmark/system.h"

#include "base/clock.h"
#include "reference/reference.h"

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
    const bool with_matrices = KERNEL_SET[config->method.kernels].storage != STORAGE_NONE;
    const double start = start_together();
    *system = (System){
        .problem = problem_create(device, &config->domain, stencil_of_hpcg(), with_matrices)};
    return slowest_since(start);
}

double system_optimise(System *system, const Method *method) {
    Device *device = system->problem->device;
    /* Sliced storage takes the place of all but the problem's right-hand side. */
    const size_t problem_bytes = KERNEL_SET[method->kernels].storage == STORAGE_SLICED
                                     ? sizeof(double) * (size_t)system->problem->level[0].box.rows
                                     : device->live_bytes;
    const double start = start_together();
    system->backend = device->ops->create_backend(device, system->problem, method);
    system->backend_bytes = device->live_bytes - problem_bytes;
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

static Outcome solve(const System *system, double tolerance, int max_iterations, History *history) {
    const Outcome outcome = cg_solve(system->solver, (Goal){.rhs = solver_rhs(system->solver),
                                                            .preconditioned = true,
                                                            .tolerance = tolerance,
                                                            .min_iterations = REFERENCE_ITERATIONS,
                                                            .max_iterations = max_iterations,
                                                            .history = history->residual});
    history->iterations = outcome.iterations;
    return outcome;
}

double system_find_tolerance(const System *reference, History *history) {
    return solve(reference, 0.0, REFERENCE_ITERATIONS, history).scaled_residual;
}

Outcome system_count_iterations(const System *system, double tolerance, History *history) {
    Outcome outcome = solve(system, tolerance, MAX_ITERATIONS, history);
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

void system_destroy(System *system) {
    if (system->backend) {
        solver_destroy(system->solver);
        system->backend->ops->destroy(system->backend);
    }
    if (!system->borrows_problem) problem_destroy(system->problem);
    *system = (System){0};
}
