/* One GPU as a Device: its state, its memory, and the parts that fill its table of functions. */
#pragma once

#include "host.cuh"

#include <cuda_runtime.h>
#include <memory>
#include <unordered_map>

enum { WARP = 32, MAX_THREADS = 1024 };

/* The constants that only a measurement can settle. Change them before making a back end.
 * Thread counts are multiples of WARP, up to MAX_THREADS. */
struct Tuning {
    /* Threads in a block. More rows share more of x in the L1 cache; fewer fill the GPU evenly. */
    int sweep_threads = 256;
    int multiply_threads = 256;
    int vector_threads = 256;
    /* Rows in a stage of a coloured sweep. Fewer keep x in the L2 cache; more save launches. */
    int window_rows = 0;
    /* A level with fewer windows than this is swept by whole colours. */
    int fewest_windows = 16;
    /* Up to this mean number of rows in a stage, one block's barriers cost less than launches. */
    int one_block_rows = 512;
    /* Every other stage runs from its end, where the previous one left x in the cache. */
    bool serpentine = true;
    /* Programmatic dependent launch, from sm_90 on: hides the gap between kernels. */
    bool early_launch = false;
};

struct Accounts {
    uint64_t last_stamp, nanoseconds[ACCOUNTS];
};

/* Blocks in a vector kernel that sums: enough to fill any GPU, few enough to add up at once. */
enum { VECTOR_SUM_BLOCKS = 8192 };

struct Gpu : Device {
    Tuning tuning;
    bool stages_halos; /* Whatever MPI says of itself. */
    int resident_warps;
    int generation;        /* The major compute capability that its kernels were compiled for. */
    cudaStream_t stream;   /* Every kernel runs here. It never meets the default stream. */
    Accounts *accounts;    /* On the device. */
    double *partial_sums;  /* On the device, one for each of VECTOR_SUM_BLOCKS. */
    double *pinned_scalar; /* For reductions over ranks. */
    size_t peak_bytes;     /* The most that live_bytes has been. */
    std::unordered_map<void *, size_t> block_bytes;
};

inline Gpu *gpu_of(Device *device) {
    return static_cast<Gpu *>(device);
}

/* Ends the run unless a CUDA call succeeded. */
inline void check(cudaError_t status, const char *doing) {
    if (status != cudaSuccess)
        fatal("CUDA failed while %s: %s.", doing, cudaGetErrorString(status));
}

struct Release {
    Device *device;
    void operator()(void *block) const {
        device->ops->release(device, block);
    }
};

/* An array in the device's memory, released with its owner. */
template <typename T>
using Owned = std::unique_ptr<T, Release>;

template <typename T>
Owned<T> allocate(Device *device, size_t count) {
    return Owned<T>(static_cast<T *>(device->ops->allocate(device, count, sizeof(T))), {device});
}

template <typename T>
Owned<T> upload(Device *device, const T *host, size_t count) {
    Owned<T> copy = allocate<T>(device, count);
    device->ops->write(device, copy.get(), host, count * sizeof(T));
    return copy;
}

template <typename T>
T download(Device *device, const T *item) {
    T copy;
    device->ops->read(device, &copy, item, sizeof copy);
    return copy;
}

/* What both back ends add to Backend: Layout.cycle_bytes, kernel by kernel. */
struct GpuBackend : Backend {
    CycleTraffic traffic[LEVELS];

    void set_traffic(int level, CycleTraffic bytes) {
        traffic[level] = bytes;
        layout[level].cycle_bytes = traffic_total(bytes, level);
    }
};

/* These have the contracts of DeviceOps. */
void vectors_zero(Device *device, Row length, double *x);
void vectors_dot(Device *device, Row length, const double *x, const double *y, Update update,
                 double *sum);
void vectors_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                      double *w, double *sum);
void vectors_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta,
                     const double *z, double *p);
void vectors_transfer(Device *device, Transfer transfer);
void vectors_renumber(Device *device, Row count, Row *list, const Row *map);

Mailbox *mailbox_open(Device *device, const Halo *halo);
void mailbox_close(Mailbox *mailbox);
void mailbox_send(Mailbox *mailbox, const double *x, const Row *from);
const double *mailbox_receive(Mailbox *mailbox);

void generate_problem(Device *device, Problem *problem);
Footprint predict_footprint(const Device *device, const Box *box, const Method *method);

Backend *sparse_backend_create(Gpu *gpu, Problem *problem, const Method *method);
Backend *stencil_backend_create(Gpu *gpu, const Problem *problem);
