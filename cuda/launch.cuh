/* The one way to start a kernel, and sums in a fixed order.
 *
 * A kernel is a function object. Most take an item's number. One that needs a barrier takes a
 * Block, and keeps in shared memory whatever a thread leaves from one phase to the next.
 *
 * A kernel may start while the previous one still runs, and then waits for it. If it has a member
 * prefetch(thread), the threads that are resident by then call that before they wait. It may read
 * only what set-up has finished, and writes nothing. */
#pragma once

#include "gpu.cuh"

#include <algorithm>
#include <hardware.cuh>
#include <vector>

template <typename Kernel, typename = void>
struct Prefetches : std::false_type {};
template <typename Kernel>
struct Prefetches<Kernel, std::void_t<decltype(&Kernel::prefetch)>> : std::true_type {};

template <typename Kernel>
__device__ __forceinline__ void prefetch_for(const Kernel &kernel, int64_t thread, int64_t end) {
    if constexpr (Prefetches<Kernel>::value)
        if (thread < end) kernel.prefetch(thread);
}

__device__ __forceinline__ int64_t thread_in_grid() {
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* A bound of MAX_THREADS holds a kernel to 64 registers, so any block size can run it. */
template <typename Kernel>
__global__ void __launch_bounds__(MAX_THREADS, 1)
    run_items(const __grid_constant__ Kernel kernel, int64_t items, int64_t early_threads) {
    const int64_t item = thread_in_grid();
    if (item < items) prefetch_for(kernel, item, early_threads);
    await_previous_kernel();
    if (item < items) kernel(item);
}

template <int MOST_THREADS, typename Kernel>
__global__ void __launch_bounds__(MOST_THREADS, 1)
    run_blocks(const __grid_constant__ Kernel kernel, int64_t early_threads) {
    prefetch_for(kernel, thread_in_grid(), early_threads);
    await_previous_kernel();
    Block block;
    kernel(block);
}

/* The entry points of all that the program can launch. The list is complete before main(). */
inline std::vector<const void *> &every_kernel() {
    static std::vector<const void *> entries;
    return entries;
}

/* An entry point, which joins every_kernel() just because some code names this member. */
template <auto ENTRY>
struct Listed {
    static inline const auto entry = (every_kernel().push_back((const void *)ENTRY), ENTRY);
};

template <auto ENTRY, typename... Arguments>
void launch(Gpu *gpu, int64_t blocks, int threads, Arguments... arguments) {
    if (blocks == 0) return;
    const bool is_early = gpu->tuning.early_launch && gpu->can_launch_early;
    const int64_t early_threads = is_early ? (int64_t)gpu->resident_warps * WARP : 0;
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t shape = {};
    shape.gridDim = dim3((unsigned)blocks);
    shape.blockDim = dim3((unsigned)threads);
    shape.stream = gpu->stream;
    shape.attrs = &early;
    shape.numAttrs = is_early;
    check(cudaLaunchKernelEx(&shape, Listed<ENTRY>::entry, arguments..., early_threads),
          "launching a kernel");
}

/* kernel(item) for every item, in any order. */
template <typename Kernel>
void for_each(Gpu *gpu, int64_t items, int threads, Kernel kernel) {
    launch<run_items<Kernel>>(gpu, groups_of(items, threads), threads, kernel, items);
}

template <typename Kernel>
void for_each(Gpu *gpu, int64_t items, Kernel kernel) {
    for_each(gpu, items, gpu->tuning.vector_threads, kernel);
}

/* kernel(block) for every block, in any order. */
template <int MOST_THREADS = MAX_THREADS, typename Kernel>
void for_each_block(Gpu *gpu, int64_t blocks, int threads, Kernel kernel) {
    launch<run_blocks<MOST_THREADS, Kernel>>(gpu, blocks, threads, kernel);
}

/* *most = the larger of itself and `value`. A stale read only costs an atomic, and the test spares
 * nearly all of them. */
__device__ __forceinline__ void raise_to(int *most, int value) {
    if (value > *most) atomicMax(most, value);
}

/* Runs the phase term_of(thread) and adds up what it returns. One thread calls deliver(total). */
template <int THREADS, typename Term, typename Deliver>
__device__ __forceinline__ void sum_over_block(Block &block, Term term_of, Deliver deliver) {
    constexpr int ADDERS = 16;
    struct Terms {
        double term[THREADS];
    };
    double *term = block.shared<Terms>().term;
    const auto add = [&](int first, int end, int stride) {
        double total = 0.0;
        for (int k = first; k < end; k += stride) total += term[k];
        return total;
    };
    block.phase([&](int thread) { term[thread] = term_of(thread); });
    block.phase([&](int thread) {
        if (thread < ADDERS) term[thread] = add(thread, (int)blockDim.x, ADDERS);
    });
    block.phase([&](int thread) {
        if (thread == 0) deliver(add(0, ADDERS, 1));
    });
}

template <typename Kernel>
struct Summed {
    Kernel kernel;
    int64_t items;
    double *partial_sums;

    __device__ void prefetch(int64_t thread) const {
        prefetch_for(kernel, thread, items);
    }
    __device__ void operator()(Block &block) const {
        const int64_t first = (int64_t)blockIdx.x * blockDim.x;
        sum_over_block<MAX_THREADS>(
            block,
            [&](int thread) { return first + thread < items ? kernel(first + thread) : 0.0; },
            [&](double total) { partial_sums[blockIdx.x] = total; });
    }
};

/* for_each() that adds up what the kernel returns, block by block. Returns the end of the partial
 * sums that it writes. */
template <typename Kernel>
double *sum_each(Gpu *gpu, int64_t items, int threads, Kernel kernel, double *partial_sums) {
    const int64_t blocks = groups_of(items, threads);
    for_each_block(gpu, blocks, threads, Summed<Kernel>{kernel, items, partial_sums});
    return partial_sums + blocks;
}

/* The second step of every sum: *sum = the partial sums' total, or += with ADD. */
void finish_sum(Gpu *gpu, const double *partial_sums, const double *end, Update update,
                double *sum);

/* for_each(), and if `sum` is not NULL, *sum = the total of what the kernel returns. */
template <typename Kernel>
void for_each_with_sum(Gpu *gpu, int64_t items, int threads, Kernel kernel, double *partial_sums,
                       double *sum) {
    if (!sum) return for_each(gpu, items, threads, kernel);
    finish_sum(gpu, partial_sums, sum_each(gpu, items, threads, kernel, partial_sums), ASSIGN, sum);
}
