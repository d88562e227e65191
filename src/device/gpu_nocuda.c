/* The GPUs of a build without CUDA: none. */
#include "device/gpu.h"

static const char NO_CUDA[] =
    "This xhpcg was built without CUDA. To use GPUs, build it with nvcc on the PATH.";

int gpu_count(Refusal *reason) {
    refuse(reason, "%s", NO_CUDA);
    return 0;
}

GpuIdentity gpu_identity(int index) {
    fatal("There is no GPU %d. %s", index, NO_CUDA);
}

Device *gpu_create(int index, Refusal *refusal) {
    (void)index;
    refuse(refusal, "%s", NO_CUDA);
    return NULL;
}

void gpu_stage_halos(Device *device) {
    fatal("%s is not a GPU. %s", device->name, NO_CUDA);
}
