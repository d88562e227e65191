/* An NVIDIA GPU as a device, implemented in cuda/. */
#pragma once

#include "device/device.h"
#include "machine/gpu_identity.h"

/* Starts CUDA on one of them. Returns NULL, with the reason, if it cannot run this build. */
Device *gpu_create(int index, Refusal *refusal);
