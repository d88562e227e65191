/* An NVIDIA GPU as a device, implemented in cuda/. */
#pragma once

#include "device/device.h"
#include "machine/gpu_identity.h"

/* Starts CUDA on one of them. Returns NULL, with the reason, if it cannot run this build. */
Device *gpu_create(int index, Refusal *refusal);

/* Sends this GPU's halos through the host's memory, even where MPI says that it reaches the GPU's.
 * Call it before making a solver. */
void gpu_stage_halos(Device *device);
