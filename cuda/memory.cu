/* Blocks of a GPU's memory, and copies to and from them. */
#include "gpu.cuh"

#include <algorithm>

void finish_stream(Device *device) {
    complete_norm(gpu_of(device));
    check(cudaStreamSynchronize(gpu_of(device)->stream), "running kernels");
}

void *block_take(Device *device, size_t bytes, bool apart) {
    bytes = std::max<size_t>(bytes, 1);
    void *block = gpu_of(device)->arena.take(bytes, apart);
    if (!block)
        fatal("%s has no room for %zu more bytes beside the %zu in use. Choose a smaller box.",
              device->name, bytes, device->live_bytes);
    device->live_bytes += bytes;
    return block;
}

void *block_allocate(Device *device, size_t count, size_t size) {
    void *block = block_take(device, count * size, false);
    if (count > 0)
        check(cudaMemsetAsync(block, 0, count * size, gpu_of(device)->stream), "zeroing memory");
    return block;
}

void block_release(Device *device, void *block) {
    if (block) device->live_bytes -= gpu_of(device)->arena.give_back(block);
}

void start_copy(Device *device, void *target, const void *source, size_t bytes,
                cudaMemcpyKind kind) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(target, source, bytes, kind, gpu_of(device)->stream), "copying memory");
}

void block_write(Device *device, void *target, const void *host_source, size_t bytes) {
    start_copy(device, target, host_source, bytes, cudaMemcpyHostToDevice);
    finish_stream(device);
}

void block_read(Device *device, void *host_target, const void *source, size_t bytes) {
    complete_norm(gpu_of(device));
    start_copy(device, host_target, source, bytes, cudaMemcpyDeviceToHost);
    finish_stream(device);
}

/* Copies one half of the block to the other, and counts the bytes read and written. */
double measure_bandwidth(Device *device, size_t bytes) {
    constexpr int COPIES = 8;
    const size_t half = bytes / 2;
    const Owned<char> source = allocate<char>(device, half), target = allocate<char>(device, half);
    start_copy(device, target.get(), source.get(), half, cudaMemcpyDeviceToDevice);
    finish_stream(device);
    const double start = clock_seconds();
    for (int copy = 0; copy < COPIES; copy++)
        start_copy(device, target.get(), source.get(), half, cudaMemcpyDeviceToDevice);
    finish_stream(device);
    return 2.0 * (double)(half * COPIES) / (clock_seconds() - start);
}
