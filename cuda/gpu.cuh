/* One GPU as a Device: its state, its memory, and the parts that fill its table of functions. */
#pragma once

#include "arena.cuh"
#include "host.cuh"

#include <cuda_runtime.h>
#include <functional>
#include <memory>
#include <vector>

enum { WARP = 32, MAX_THREADS = 1024 };

/* The constants that only a measurement can settle. Change them before making a back end.
 * Thread counts are multiples of WARP, up to MAX_THREADS. */
struct Tuning {
    /* Threads in a block. More rows share more of x in the L1 cache; fewer fill the GPU evenly. */
    int sweep_threads = 256;
    int multiply_threads = 256;
    int vector_threads = 256;
    /* The part of the L2 cache that x may fill in a sweep's stage. Less keeps x there; more saves
     * launches. A large L2 is two partitions, and each keeps a copy of what its side reads. */
    int window_percent = 50;
    /* A level with fewer windows than this is swept by whole colours. */
    int fewest_windows = 16;
    /* Up to this mean number of rows in a stage, one block's barriers cost less than launches. */
    int one_block_rows = 512;
    /* Every other stage runs from its end, where the previous one left x in the cache. */
    bool serpentine = true;
    /* Programmatic dependent launch, where Gpu.can_launch_early: hides the gap between kernels. */
    bool early_launch = true;
    /* The fewest rows that a block colours, and its steps in a launch. More of either saves
     * launches; fewer keep more blocks busy. */
    int coloring_rows = 32768;
    int coloring_steps = 16;
};

struct Accounts {
    uint64_t last_stamp, nanoseconds[ACCOUNTS];
};

/* Blocks in a vector kernel that sums: enough to fill any GPU, few enough to add up at once. */
enum { VECTOR_SUM_BLOCKS = 8192 };
/* The most that one reduction over the ranks may sum. */
enum { PINNED_SCALARS = 16 };

struct Pinned {
    double scalars[PINNED_SCALARS], square, norm;
};

struct Gpu : Device {
    Tuning tuning;
    int multiprocessors, resident_warps;
    int64_t cache_bytes; /* Of the L2. */
    bool can_launch_early;
    bool stages_halos; /* Whatever MPI says of itself. */

    cudaStream_t stream;  /* Every kernel runs here. It never meets the default stream. */
    Recording *recording; /* The one that the stream is being captured into, or NULL. */
    Arena arena;
    Accounts *accounts;   /* On the device. */
    double *partial_sums; /* On the device, one for each of VECTOR_SUM_BLOCKS. */

    /* For sums over the ranks. */
    Pinned *pinned;
    double *pending_norm; /* The target of a reduce_norm() whose sum is yet to be made, or NULL. */
    cudaEvent_t square_copied;
};

inline Gpu *gpu_of(Device *device) {
    return static_cast<Gpu *>(device);
}

/* Ends the run unless a CUDA call succeeded. */
inline void check(cudaError_t status, const char *doing) {
    if (status != cudaSuccess)
        fatal("CUDA failed while %s: %s.", doing, cudaGetErrorString(status));
}

/* discovery.cu */
cudaDeviceProp properties_of(int gpu_number);

/* memory.cu. The first six have the contracts of DeviceOps. */
void *block_allocate(Device *device, size_t count, size_t size);
void block_release(Device *device, void *block);
void block_write(Device *device, void *target, const void *host_source, size_t bytes);
void block_read(Device *device, void *host_target, const void *source, size_t bytes);
void finish_stream(Device *device);
double measure_bandwidth(Device *device, size_t bytes);
/* A block that holds anything. With `apart`, as in Arena.take(). */
void *block_take(Device *device, size_t bytes, bool apart);
void start_copy(Device *device, void *target, const void *source, size_t bytes,
                cudaMemcpyKind kind);

struct Release {
    Device *device;
    void operator()(void *block) const {
        block_release(device, block);
    }
};

/* An array in the device's memory, released with its owner. */
template <typename T>
using Owned = std::unique_ptr<T, Release>;

/* Zeroed. */
template <typename T>
Owned<T> allocate(Device *device, size_t count) {
    return Owned<T>(static_cast<T *>(block_allocate(device, count, sizeof(T))), {device});
}

/* For a caller that writes every item before it reads it. */
template <typename T>
Owned<T> allocate_unset(Device *device, size_t count) {
    return Owned<T>(static_cast<T *>(block_take(device, count * sizeof(T), false)), {device});
}

template <typename T>
Owned<T> upload(Device *device, const T *host, size_t count) {
    Owned<T> copy = allocate_unset<T>(device, count);
    block_write(device, copy.get(), host, count * sizeof(T));
    return copy;
}

template <typename T>
T download(Device *device, const T *item) {
    T copy;
    block_read(device, &copy, item, sizeof copy);
    return copy;
}

template <typename T>
std::vector<T> download(Device *device, const T *items, size_t count) {
    std::vector<T> copy(count);
    block_read(device, copy.data(), items, count * sizeof(T));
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

/* Runs `step` on the host now or, while a recording is made, at this point of each replay. It is
 * how work that a graph cannot hold, such as a call to MPI, keeps its place among the kernels. */
void on_host(Gpu *gpu, std::function<void()> step);

/* Collective, if a norm is pending: makes its sum, and queues the write of its root. */
void complete_norm(Gpu *gpu);

/* The rest have the contracts of DeviceOps, and are in the files that their names suggest. */
void vectors_zero(Device *device, Row length, double *x);
void vectors_dot(Device *device, Row length, const double *x, const double *y, Update update,
                 double *sum);
void vectors_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                      double *w, double *sum);
void vectors_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta,
                     const double *z, double *p);
void vectors_transfer(Device *device, Transfer transfer);
void vectors_renumber(Device *device, Row count, Row *list, const Row *map);

void reduce_scalars(Device *device, double *scalars, int count);
void reduce_norm(Device *device, const double *square, double *norm);

Mailbox *mailbox_open(Device *device, const Halo *halo);
void mailbox_close(Mailbox *mailbox);
void mailbox_send(Mailbox *mailbox, const double *x, const Row *from);
const double *mailbox_receive(Mailbox *mailbox);

void accounts_stamp(Device *device, Account account);
void accounts_take(Device *device, double host_seconds[ACCOUNTS]);

Recording *recording_create(Device *device, void (*steps)(void *context), void *context);
void recording_replay(Device *device, Recording *recording);
void recording_destroy(Device *device, Recording *recording);

void generate_problem(Device *device, Problem *problem);

/* Their footprints count the blocks' bytes, without the arena's. */
Backend *sparse_backend_create(Gpu *gpu, Problem *problem, const Method *method);
Footprint sparse_footprint(const Box *box, const Method *method);
Backend *stencil_backend_create(Gpu *gpu, const Problem *problem);
Footprint stencil_footprint(const Box *box);
