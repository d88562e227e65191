/* Counts what set-up and an iteration ask of CUDA, as if on an H100 with a box of 256^3 for each
 * rank. It runs on the shim, with any number of ranks.
 *
 * On a smaller cube the GPU shrinks in proportion, so that the levels keep their stages.
 * Colouring's launches grow with the side, and are scaled up. `counts 256` is exact, and needs 13
 * GB. */
#include "sparse/color.cuh"
#include "system.cuh"

namespace {

enum { FULL_SIDE = 256, H100_MULTIPROCESSORS = 132, H100_CACHE_BYTES = 50 << 20 };

void shrink(Gpu *gpu, int scale) {
    gpu->multiprocessors = H100_MULTIPROCESSORS / scale;
    gpu->cache_bytes = H100_CACHE_BYTES / (scale * scale * scale);
    gpu->tuning.one_block_rows /= scale * scale * scale;
    gpu->tuning.coloring_rows /= scale * scale;
}

template <typename Work>
shim::Counts cost_of(Work work) {
    shim::counts = {};
    work();
    return shim::counts;
}

shim::Counts cost_of_coloring(Gpu *gpu, Domain domain) {
    Problem *problem = problem_create(gpu, &domain, stencil_of_hpcg(), true);
    const shim::Counts cost = cost_of([&] {
        for (const Level &level : problem->level) color_graph(gpu, level.matrix, {});
    });
    problem_destroy(problem);
    return cost;
}

void print(const char *name, int64_t count) {
    if (ranks_self() == 0) printf("%s=%lld\n", name, (long long)count);
}

void count(Gpu *gpu, Domain domain, int scale) {
    const int64_t coloring = scale > 1 ? cost_of_coloring(gpu, domain).launches : 0;
    std::unique_ptr<System> system;
    const shim::Counts set_up = cost_of([&] {
        system = std::make_unique<System>(gpu, domain, method_of(KERNELS_TUNED, SMOOTHER_AUTO));
    });
    print("Set-up launches", set_up.launches - set_up.captured_launches + (scale - 1) * coloring);
    print("Set-up memsets", set_up.memsets);
    print("Set-up allocations", set_up.allocations);
    print("Set-up synchronisations", set_up.synchronisations);

    const shim::Counts one = cost_of([&] { cg_run_set(system->solver, 1); });
    const shim::Counts two = cost_of([&] { cg_run_set(system->solver, 2); });
    print("Iteration launches in graphs", set_up.captured_launches);
    print("Iteration launches outside graphs", two.launches - one.launches);
    print("Iteration graphs", two.graph_launches - one.graph_launches);
    print("Iteration synchronisations", two.synchronisations - one.synchronisations);
    print("Kernels loaded late", set_up.late_loads + one.late_loads);
}

} // namespace

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    const int side = argc == 2 ? atoi(argv[1]) : 0;
    if (side < 16 || FULL_SIDE % side != 0) fatal("Usage: %s 16|32|64|128|256", argv[0]);
    Gpu *gpu = open_gpu();
    shrink(gpu, FULL_SIDE / side);
    count(gpu, {side, side, side, ranks_count(), 1, 1}, FULL_SIDE / side);
    gpu->ops->destroy(gpu);
    ranks_stop();
}
