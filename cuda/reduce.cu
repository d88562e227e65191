/* Sums over the ranks, through pinned memory. */
#include "launch.cuh"

#include <cmath>

void reduce_scalars(Device *device, double *scalars, int count) {
    if (group_count(device->group) == 1) return;
    if (count > PINNED_SCALARS) fatal("A GPU cannot reduce %d scalars at once.", count);
    double *pinned = gpu_of(device)->pinned->scalars;
    start_copy(device, pinned, scalars, count * sizeof(double), cudaMemcpyDeviceToHost);
    on_host(gpu_of(device), [=] {
        finish_stream(device);
        group_reduce(device->group, pinned, count, REDUCE_SUM);
    });
    start_copy(device, scalars, pinned, count * sizeof(double), cudaMemcpyHostToDevice);
}

/* No kernel needs the norm, so the host does not wait for the square. It sums it when it next has
 * to wait for the stream anyway: in CG, while the GPU finishes the next V-cycle. */
void reduce_norm(Device *device, const double *square, double *norm) {
    Gpu *gpu = gpu_of(device);
    if (group_count(device->group) == 1)
        return for_each(gpu, 1, WARP, [=] __device__(int64_t) { *norm = sqrt(*square); });
    on_host(gpu, [=] {
        complete_norm(gpu);
        start_copy(gpu, &gpu->pinned->square, square, sizeof(double), cudaMemcpyDeviceToHost);
        check(cudaEventRecord(gpu->square_copied, gpu->stream), "recording an event");
        gpu->pending_norm = norm;
    });
}

void complete_norm(Gpu *gpu) {
    if (!gpu->pending_norm) return;
    check(cudaEventSynchronize(gpu->square_copied), "running kernels");
    group_reduce(gpu->group, &gpu->pinned->square, 1, REDUCE_SUM);
    gpu->pinned->norm = sqrt(gpu->pinned->square);
    start_copy(gpu, gpu->pending_norm, &gpu->pinned->norm, sizeof(double), cudaMemcpyHostToDevice);
    gpu->pending_norm = nullptr;
}
