/* Measures a GPU on one box: its bandwidth, each kernel's, and each tuning constant's effect.
 * It ends with the best constants. */
#include "system.cuh"

#include <functional>
#include <string>

namespace {

enum { KERNEL_REPEATS = 10, ITERATIONS = 10 };
/* The rating charges a tenth of set-up to each set of 50 iterations. */
constexpr double SET_UP_WEIGHT = 1.0 / 500;
/* A smaller gain may be noise. */
constexpr double LEAST_GAIN = 0.005;

/* Through a graph, as in a timed set. */
double seconds_replayed(Device *device, std::function<void()> work) {
    Recording *recording = record_work(device, &work);
    const double seconds =
        seconds_for(device, KERNEL_REPEATS, [&] { device->ops->replay(device, recording); });
    device->ops->forget(device, recording);
    return seconds;
}

void print_kernel(Device *device, int level, const char *name, double bytes,
                  std::function<void()> work) {
    const double seconds = seconds_replayed(device, work);
    printf("  %d %-11s %9.1f us %7.0f GB/s\n", level, name, 1e6 * seconds, 1e-9 * bytes / seconds);
}

Owned<double> sample_vector(const System &system, int level) {
    return varied_vector(gpu_of(system.backend->device), system.backend->layout[level].length);
}

void print_cycle_kernels(const System &system, int level) {
    Backend *backend = system.backend;
    Device *device = backend->device;
    const CycleTraffic bytes = static_cast<GpuBackend *>(backend)->traffic[level];
    const Owned<double> r = sample_vector(system, level), x = sample_vector(system, level);
    print_kernel(device, level, "presmooth", bytes.presmooth,
                 [&] { backend->ops->presmooth(backend, level, r.get(), x.get()); });
    if (level == LEVELS - 1) return;
    const Owned<double> coarse = sample_vector(system, level + 1),
                        sum = allocate<double>(device, 1);
    print_kernel(device, level, "restrict", bytes.restrict_residual, [&] {
        backend->ops->restrict_residual(backend, level, r.get(), x.get(), coarse.get());
    });
    print_kernel(device, level, "prolong", bytes.prolong,
                 [&] { backend->ops->prolong(backend, level, coarse.get(), x.get()); });
    print_kernel(device, level, "postsmooth", bytes.postsmooth, [&] {
        backend->ops->postsmooth(backend, level, r.get(), x.get(), level ? nullptr : sum.get());
    });
}

void print_cg_kernels(const System &system) {
    Backend *backend = system.backend;
    Device *device = backend->device;
    const Row length = backend->layout[0].length;
    const double pass = (double)length * sizeof(double), ratio[] = {1.0, 3.0};
    const Owned<double> x = sample_vector(system, 0), y = sample_vector(system, 0),
                        z = sample_vector(system, 0);
    const Owned<double> scalars = upload(device, ratio, 2), sum = allocate<double>(device, 1);
    const Ratio third = {scalars.get(), scalars.get() + 1};
    print_kernel(device, 0, "SpMV", backend->multiply_bytes,
                 [&] { backend->ops->multiply(backend, x.get(), y.get(), sum.get()); });
    print_kernel(device, 0, "dot", 2 * pass,
                 [&] { vectors_dot(device, length, x.get(), y.get(), ASSIGN, sum.get()); });
    print_kernel(device, 0, "subtract", 3 * pass, [&] {
        vectors_subtract(device, length, y.get(), third, x.get(), y.get(), sum.get());
    });
    print_kernel(device, 0, "advance", 5 * pass,
                 [&] { vectors_advance(device, length, third, x.get(), third, z.get(), y.get()); });
}

void print_kernels(Gpu *gpu, Domain domain, Kernels kernels, const char *name) {
    const System system(gpu, domain, method_of(kernels, SMOOTHER_AUTO));
    printf("Kernels of %s, by level: %.0f bytes a row in an iteration; %s\n", name,
           system.bytes_per_row(), system.backend->layout[0].detail);
    print_cg_kernels(system);
    for (int level = 0; level < LEVELS; level++) print_cycle_kernels(system, level);
}

/* Tries one constant at a time, and keeps each gain for the trials that follow. */
struct Trials {
    Gpu *gpu;
    Domain domain;
    double best_cost;
    std::string best_constants;

    /* Returns the seconds that the rating would charge for an iteration. */
    double run(const char *name, int value) const {
        const double start = clock_seconds();
        const System system(gpu, domain, method_of(KERNELS_TUNED, SMOOTHER_AUTO));
        const double set_up = clock_seconds() - start;
        Outcome outcome;
        const double set =
            seconds_for(gpu, 1, [&] { outcome = cg_run_set(system.solver, ITERATIONS); });
        printf("  %-17s %10d %9.3f ms %9.1f ms   %.9e\n", name, value, 1e3 * set / ITERATIONS,
               1e3 * set_up, outcome.scaled_residual);
        fflush(stdout);
        return set / ITERATIONS + SET_UP_WEIGHT * set_up;
    }

    template <typename T>
    void vary(const char *name, T Tuning::*field, std::initializer_list<T> values) {
        T best = gpu->tuning.*field;
        for (T value : values) {
            gpu->tuning.*field = value;
            const double cost = run(name, value);
            if (cost > (1.0 - LEAST_GAIN) * best_cost) continue;
            best = value;
            best_cost = cost;
        }
        gpu->tuning.*field = best;
        best_constants += std::string("  ") + name + " = " + std::to_string(best) + "\n";
    }
};

void print_trials(Gpu *gpu, Domain domain) {
    constexpr int NO_WINDOWS = INT32_MAX;
    Trials trials = {gpu, domain};
    printf("Tuning constant, value, an iteration, set-up, residual (which must agree)\n");
    const double default_cost = trials.best_cost = trials.run("defaults", 0);
    if (!gpu->can_launch_early) printf("  Early launch needs sm_90 and CUDA 12.3, so it is off.\n");
    trials.vary("early_launch", &Tuning::early_launch, {!gpu->tuning.early_launch});
    trials.vary("window_percent", &Tuning::window_percent, {25, 35, 70, 100});
    trials.vary("fewest_windows", &Tuning::fewest_windows, {2, NO_WINDOWS});
    trials.vary("serpentine", &Tuning::serpentine, {!gpu->tuning.serpentine});
    trials.vary("sweep_threads", &Tuning::sweep_threads, {64, 128, 512, 1024});
    trials.vary("multiply_threads", &Tuning::multiply_threads, {64, 128, 512, 1024});
    trials.vary("vector_threads", &Tuning::vector_threads, {128, 512, 1024});
    trials.vary("one_block_rows", &Tuning::one_block_rows, {0, 8192});
    trials.vary("coloring_rows", &Tuning::coloring_rows, {8192, 131072});
    trials.vary("coloring_steps", &Tuning::coloring_steps, {8, 32});
    const double gain = default_cost / trials.run("best", 0) - 1.0;
    printf("The best constants, for Tuning in cuda/gpu.cuh, gain %.1f%%:\n%s", 100 * gain,
           trials.best_constants.c_str());
}

} // namespace

int main(int argc, char **argv) {
    const Domain domain = box_from_arguments(argc, argv);
    Gpu *gpu = open_gpu();
    const size_t block = 64 * sizeof(double) * domain.nx * domain.ny * domain.nz;
    printf("%s (%s), %d x %d x %d. Copy bandwidth: %.0f GB/s\n", gpu->name, gpu->instruction_set,
           domain.nx, domain.ny, domain.nz,
           1e-9 * gpu->ops->measure_bandwidth(gpu, std::min(block, gpu->own_memory_free / 2)));
    print_kernels(gpu, domain, KERNELS_TUNED, "tuned");
    print_kernels(gpu, domain, KERNELS_STENCIL, "stencil");
    print_trials(gpu, domain);
    gpu->ops->destroy(gpu);
}
