/* The cores and the device that this rank runs on. */
#pragma once

#include "config/config.h"
#include "device/gpu.h"
#include "machine/cpu_model.h"
#include "placement/placement.h"
#include "problem/problem.h"

typedef struct {
    Node *node;
    int nodes; /* Of the whole job. */
    Placement *placement;
    CpuModel cpu_model;
    Device *cpu;     /* The reference solve runs here, whatever the device. */
    Device *device;  /* The same kind on every rank: `cpu`, or a GPU. */
    int gpu_sharers; /* Ranks on this rank's GPU. */
    Refusal choice;  /* Why --device=auto took this device; empty if the user chose it. */
} Platform;

/* Collective. Destroy the platform even after a refusal. */
bool platform_create(Platform *platform, const Config *config, Refusal *refusal);
void platform_destroy(Platform *platform);

static inline bool platform_uses_gpu(const Platform *platform) {
    return platform->device != platform->cpu;
}
