/* The make-believe GPUs, and how they run a kernel. */
#include "state.h"

#include <cstdlib>
#include <cuda.h>
#include <fstream>
#include <map>
#include <random>
#include <set>

long shim::setting(const char *name, long otherwise) {
    return getenv(name) ? atol(getenv(name)) : otherwise;
}

const char *cudaGetErrorString(cudaError_t status) {
    const char *const words[] = {"no error",
                                 "invalid argument",
                                 "out of memory",
                                 "invalid launch shape",
                                 "no device is visible",
                                 "no kernel image suits the device",
                                 "a kernel was given a host address",
                                 "not allowed while a stream is capturing"};
    return words[status];
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = (int)shim::setting("SHIM_DRIVER", CUDART_VERSION);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = (int)shim::setting("SHIM_GPUS", 1);
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int index) {
    return index >= 0 && index < shim::setting("SHIM_GPUS", 1) ? cudaSuccess
                                                               : cudaErrorInvalidValue;
}

static int card_of(int index) {
    return shim::setting("SHIM_MIG", 0) ? 0 : index;
}

static CUresult get_device(CUdevice *device, int index) {
    *device = index;
    return CUDA_SUCCESS;
}

static CUresult get_uuid(CUuuid *uuid, CUdevice device) {
    *uuid = {{(char)(device + 1)}};
    return CUDA_SUCCESS;
}

static CUresult get_card_uuid(CUuuid *uuid, CUdevice device) {
    return get_uuid(uuid, card_of(device));
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long) {
    *function = nullptr;
    if (strcmp(name, "cuDeviceGet") == 0) *function = (void *)get_device;
    if (strcmp(name, "cuDeviceGetUuid") == 0)
        *function = (void *)(version >= 11040 ? get_uuid : get_card_uuid);
    return cudaSuccess;
}

/* So small a GPU that small boxes fill it, and need windows. */
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int index) {
    *properties = {.name = "Host shim",
                   .uuid = {{(char)(card_of(index) + 1)}},
                   .major = 9,
                   .minor = 0,
                   .multiProcessorCount = 2,
                   .maxThreadsPerMultiProcessor = 256,
                   .l2CacheSize = 1 << 16,
                   .pciDomainID = 0xfff0,
                   .pciBusID = card_of(index) + 1,
                   .pciDeviceID = 0};
    return cudaSetDevice(index);
}

static std::set<const void *> loaded_kernels;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *entry) {
    loaded_kernels.insert(entry);
    *attributes = {90, 90};
    return shim::setting("SHIM_NO_IMAGE", 0) ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

/* A full-period linear congruential sequence, modulo the next power of two. */
void shim::shuffled(unsigned count, const std::function<void(unsigned)> &visit) {
    static std::mt19937 random((unsigned)setting("SHIM_SEED", 1));
    unsigned mask = 0;
    while (mask + 1 < count) mask = 2 * mask + 1;
    const unsigned multiplier = 4 * (unsigned)random() + 1, increment = (unsigned)random() | 1;
    unsigned k = (unsigned)random() & mask;
    for (unsigned step = 0; step <= mask && !block_is_done; step++) {
        if (k < count) visit(k);
        k = (k * multiplier + increment) & mask;
    }
}

/* Kernels are numbered from 1, in the order of their first launches. */
static long number_of(void *entry, const char *name) {
    static std::map<void *, long> numbers;
    const auto [found, is_new] = numbers.try_emplace(entry, (long)numbers.size() + 1);
    if (is_new && getenv("SHIM_TRACE"))
        std::ofstream(getenv("SHIM_TRACE"), std::ios::app) << name << '\n';
    return found->second;
}

static void run_grid(dim3 blocks, dim3 threads, const std::function<void()> &thread) {
    gridDim = blocks;
    blockDim = threads;
    shim::shuffled(blocks.x, [&](unsigned block) {
        blockIdx = block;
        shim::shuffled(threads.x, [&](unsigned number) {
            threadIdx = number;
            shim::has_waited = false;
            thread();
        });
        shim::block_is_done = false;
    });
}

cudaError_t shim::launch(const cudaLaunchConfig_t &shape, void *entry, const char *name,
                         std::function<void()> thread) {
    const dim3 blocks = shape.gridDim, threads = shape.blockDim;
    if (blocks.x < 1 || blocks.x > INT32_MAX || threads.x < 1 || threads.x > 1024)
        return cudaErrorInvalidConfiguration;
    counts.launches++;
    counts.captured_launches += is_capturing();
    counts.early_launches += shape.numAttrs > 0;
    counts.late_loads += loaded_kernels.insert(entry).second;
    if (number_of(entry, name) == setting("SHIM_SKIP", 0)) return cudaSuccess;
    return enqueue(shape.stream, [=] { run_grid(blocks, threads, thread); });
}
