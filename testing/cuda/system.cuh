/* What the GPU's test and measuring programs share. They run on one rank. */
#pragma once

#include "launch.cuh"

#include <cstdlib>

inline Gpu *open_gpu() {
    Refusal refusal;
    Device *device = gpu_count(&refusal) > 0 ? gpu_create(0, &refusal) : nullptr;
    if (!device) fatal("%s", refusal.text);
    return gpu_of(device);
}

inline Domain box_domain(int nx, int ny, int nz) {
    return {nx, ny, nz, 1, 1, 1};
}

/* The box that a program's arguments name. */
inline Domain box_from_arguments(int argc, char **argv) {
    constexpr int MOST_SIDE = 1 << 14;
    int side[3];
    for (int axis = 0; axis < 3; axis++) {
        side[axis] = argc == 2 ? atoi(argv[1]) : argc == 4 ? atoi(argv[1 + axis]) : 0;
        if (side[axis] < 16 || side[axis] > MOST_SIDE || side[axis] % 8 != 0)
            fatal("Usage: %s SIDE, or NX NY NZ: multiples of 8 from 16 to %d.", argv[0], MOST_SIDE);
    }
    if ((int64_t)side[0] * side[1] * side[2] > INT32_MAX) fatal("That box has too many rows.");
    return box_domain(side[0], side[1], side[2]);
}

inline Method method_of(Kernels kernels, Smoother smoother) {
    return {kernels, {smoother, smoother, smoother, smoother}};
}

/* HPCG's problem, ready to solve. */
struct System {
    Problem *problem;
    Backend *backend;
    Solver *solver;

    System(Device *device, Domain domain, Method method)
        : problem(problem_create(device, &domain, stencil_of_hpcg(),
                                 KERNEL_SET[method.kernels].storage != STORAGE_NONE)),
          backend(device->ops->create_backend(device, problem, &method)),
          solver(solver_create(backend, problem)) {}
    System(const System &) = delete;
    ~System() {
        solver_destroy(solver);
        backend->ops->destroy(backend);
        problem_destroy(problem);
    }

    double bytes_per_row() const {
        double bytes[ACCOUNTS], total = 0.0;
        solver_traffic(solver, bytes);
        for (double part : bytes) total += part;
        return total / problem->level[0].box.rows;
    }
};

/* Data to time kernels on, since zeros can run faster. */
inline Owned<double> varied_vector(Gpu *gpu, Row length) {
    Owned<double> result = allocate<double>(gpu, length);
    double *x = result.get();
    for_each(gpu, length, [=] __device__(int64_t k) { x[k] = 1.0 / (double)(1 + k % 97); });
    return result;
}

inline Recording *record_work(Device *device, std::function<void()> *work) {
    const auto steps = [](void *context) { (*(std::function<void()> *)context)(); };
    return recording_create(device, steps, work);
}

/* The mean time of some queued work, once it is warm. */
template <typename Work>
double seconds_for(Device *device, int repeats, Work work) {
    work();
    device->ops->finish(device);
    const double start = clock_seconds();
    for (int repeat = 0; repeat < repeats; repeat++) work();
    device->ops->finish(device);
    return (clock_seconds() - start) / repeats;
}
