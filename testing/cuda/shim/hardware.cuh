/* The host's version of cuda/hardware.cuh. */
#pragma once

#include <chrono>
#include <cuda_runtime.h>

template <typename T>
T load_once(const T *address) {
    return *address;
}

template <typename T>
void store_once(T *address, T value) {
    *address = value;
}

inline uint64_t device_nanoseconds() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline void keep_loads_apart() {}

inline void await_previous_kernel() {
    shim::has_waited = true;
}

/* Stricter than the hardware: the address must be good. Counts only what comes before the wait. */
inline void prefetch_line(const void *address) {
    (void)*(const volatile char *)address;
    shim::counts.prefetches += !shim::has_waited;
}

/* One call of the kernel stands for the whole block: a phase loops over the threads. */
class Block {
  public:
    ~Block() {
        shim::block_is_done = true;
    }
    /* Starts out as NaNs. */
    template <typename Shared>
    Shared &shared() {
        static Shared memory;
        memset(&memory, 0xff, sizeof memory);
        return memory;
    }
    template <typename Work>
    void phase(Work work) {
        shim::shuffled(blockDim.x, [&](unsigned thread) { work((int)thread); });
    }
};
