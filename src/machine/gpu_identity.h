/* The NVIDIA GPUs in sight, implemented in cuda/. A build without CUDA sees none. */
#pragma once

#include "base/failure.h"

typedef struct {
    char bus_id[32]; /* Such as "0000:3b:00.0". */
    char uuid[40];   /* Tells GPUs apart when ranks see different ones, and MIG instances too. */
} GpuIdentity;

/* The GPUs that CUDA_VISIBLE_DEVICES leaves this process. With none, `reason` says why. */
int gpu_count(Refusal *reason);
GpuIdentity gpu_identity(int index);
