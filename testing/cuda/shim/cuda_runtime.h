/* As much of CUDA as cuda/ uses, on the host, so that its sources can be tested without a GPU.
 *
 * The shim is as strict as CUDA's rules allow a GPU to be. Work waits in its stream until the host
 * synchronises with it. Blocks and threads run in a shuffled order. Device memory faults when the
 * host touches it, and kernels may not be handed the host's.
 *
 * The environment sets up the machine:
 *   SHIM_GPUS        how many there are (1)
 *   SHIM_MEMORY_MB   the memory of each (4096)
 *   SHIM_SEED        the shuffle's seed (1)
 *   SHIM_TRACE       a file that gets each kernel's name at its first launch
 *   SHIM_SKIP        the kernel on this line of the trace does nothing
 *   SHIM_DRIVER      the driver's CUDA version (13000)
 *   SHIM_MIG         if 1, the GPUs are MIG slices of one card
 *   SHIM_NO_IMAGE    if 1, the GPUs cannot run this build
 */
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

#define CUDART_VERSION 13000
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 {
    unsigned x;
    constexpr dim3(unsigned size = 1) : x(size) {}
};
inline dim3 gridDim, blockDim, blockIdx, threadIdx;

template <typename T>
T atomicAdd(T *target, T value) {
    *target += value;
    return *target - value;
}
template <typename T>
void atomicMax(T *target, T value) {
    *target = std::max(*target, value);
}
template <typename T>
void atomicOr(T *target, T value) {
    *target |= value;
}
inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}
inline int __ffs(unsigned bits) {
    return __builtin_ffs((int)bits);
}

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidConfiguration,
    cudaErrorNoDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorIllegalAddress,
    cudaErrorStreamCaptureUnsupported,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
enum { cudaStreamNonBlocking = 1, cudaEventDisableTiming = 2, cudaEnableDefault = 0 };
enum { cudaLaunchAttributeProgrammaticStreamSerialization };

typedef struct ShimStream *cudaStream_t;
typedef struct ShimEvent *cudaEvent_t;
typedef struct ShimGraph *cudaGraph_t, *cudaGraphExec_t;

struct cudaDeviceProp {
    char name[256];
    struct {
        char bytes[16];
    } uuid;
    int major, minor, multiProcessorCount, maxThreadsPerMultiProcessor, l2CacheSize;
    int pciDomainID, pciBusID, pciDeviceID;
};
struct cudaFuncAttributes {
    int binaryVersion, ptxVersion;
};
struct cudaLaunchAttribute {
    int id;
    struct {
        int programmaticStreamSerializationAllowed;
    } val;
};
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int index);
cudaError_t cudaSetDevice(int index);
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *entry);

cudaError_t cudaMemGetInfo(size_t *free, size_t *total);
cudaError_t cudaMalloc(void **block, size_t bytes);
cudaError_t cudaFree(void *block);
cudaError_t cudaMallocHost(void **block, size_t bytes);
cudaError_t cudaFreeHost(void *block);
cudaError_t cudaMemsetAsync(void *target, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, void *nodes, size_t *count);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph, int flags);
cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready);

namespace shim {

/* What the host has asked for so far. Tests compare two readings. */
struct Counts {
    int64_t launches, graph_launches, host_copies, synchronisations, allocations, memsets;
    int64_t captured_launches, early_launches, prefetches;
    int64_t late_loads; /* Kernels that were launched before anything had loaded them. */
};
inline Counts counts;

/* Set by a kernel that has run all of its block's threads itself. */
inline bool block_is_done;

/* Whether the running thread has waited for the previous kernel. */
inline bool has_waited;

/* Calls visit(k) for each k below `count`, in a new order each time. */
void shuffled(unsigned count, const std::function<void(unsigned)> &visit);

cudaError_t launch(const cudaLaunchConfig_t &shape, void *entry, const char *name,
                   std::function<void()> thread);
bool is_on_device(const void *address);
bool holds_host_pointer(const void *argument, size_t bytes);

/* Stale bytes in padding look like pointers, so this needs a compiler that can clear them. */
template <typename Argument>
bool points_to_host([[maybe_unused]] Argument argument) {
    static_assert(std::is_trivially_copyable_v<Argument> && sizeof argument <= 4096);
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&argument);
    return holds_host_pointer(&argument, sizeof argument);
#else
    return false;
#endif
}

} // namespace shim

template <typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *shape, void (*entry)(Arguments...),
                               Arguments... arguments) {
    if ((shim::points_to_host(arguments) || ...)) return cudaErrorIllegalAddress;
    return shim::launch(*shape, (void *)entry, __PRETTY_FUNCTION__, [=] { entry(arguments...); });
}
