/* All that kernels ask of the hardware beyond plain C++ and integer atomics. The tests put a host
 * version of this one file ahead of it on the include path. */
#pragma once

/* Reads data that a pass needs once, and lets the caches drop it first. */
template <typename T>
__device__ __forceinline__ T load_once(const T *address) {
    return __ldcs(address);
}

template <typename T>
__device__ __forceinline__ void store_once(T *address, T value) {
    __stcs(address, value);
}

/* Starts fetching a line into the L2 cache, and does not wait for it. */
__device__ __forceinline__ void prefetch_line(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
}

/* Makes the compiler issue the loads before this ahead of those after it. The whole warp calls it.
 */
__device__ __forceinline__ void keep_loads_apart() {
    __syncwarp();
}

__device__ __forceinline__ uint64_t device_nanoseconds() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* In a kernel that was launched early, waits for the previous one and lets the next one start.
 * In any other, returns at once. */
__device__ __forceinline__ void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/* A thread block. Its work is a series of phases, with the block's barrier in between. */
class Block {
    bool started = false;

  public:
    template <typename Shared>
    __device__ __forceinline__ Shared &shared() {
        __shared__ Shared memory;
        return memory;
    }
    /* Every thread calls work(its number). */
    template <typename Work>
    __device__ __forceinline__ void phase(Work work) {
        if (started) __syncthreads();
        started = true;
        work((int)threadIdx.x);
    }
};
