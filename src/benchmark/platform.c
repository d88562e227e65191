#include "benchmark/platform.h"

#include "base/memory.h"
#include "cpu/cpu.h"

#include <string.h>

static GpuShare choose_gpu(Placement *placement, int count) {
    GpuIdentity *visible = memory_allocate((size_t)count, sizeof *visible);
    for (int index = 0; index < count; index++) visible[index] = gpu_identity(index);
    const GpuShare share = placement_choose_gpu(placement, visible, count);
    memory_release(visible);
    return share;
}

/* Collective. Every rank gets a GPU, or none does and all learn the obstacle. */
static bool take_gpus(Platform *platform, const Config *config, Refusal *obstacle) {
    if (KERNEL_SET[config->method.kernels].storage == STORAGE_CSR)
        return refuse(obstacle, "The reference kernels run only on the CPU.");
    if (strcmp(config->instruction_set, "auto") != 0)
        return refuse(obstacle, "--isa chooses among the CPU's kernels.");
    const int count = gpu_count(obstacle);
    if (!all_accept(count > 0, obstacle)) return false;

    const GpuShare share = choose_gpu(platform->placement, count);
    const bool suitable =
        share.sharers == 1 || config->device == DEVICE_GPU ||
        refuse(obstacle, "%d ranks would share a GPU; --device=gpu lets them.", share.sharers);
    if (!all_accept(suitable, obstacle)) return false;

    Device *gpu = gpu_create(share.index, obstacle);
    if (!all_accept(gpu != NULL, obstacle)) {
        if (gpu) gpu->ops->destroy(gpu);
        return false;
    }
    if (config->stages_halos) gpu_stage_halos(gpu);
    platform->device = gpu;
    platform->gpu_sharers = share.sharers;
    placement_use_gpus(platform->placement);
    return true;
}

bool platform_create(Platform *platform, const Config *config, Refusal *refusal) {
    *platform = (Platform){.node = node_create(), .cpu_model = cpu_model("")};
    platform->nodes = (int)ranks_total(node_self(platform->node) == 0);
    platform->placement = placement_create(platform->node);
    platform->device = platform->cpu = cpu_create(config->instruction_set, refusal);
    if (platform->cpu) platform->cpu->cache_per_thread = placement_cache(platform->placement);
    if (!all_accept(platform->cpu != NULL, refusal)) return false;
    if (config->device == DEVICE_CPU) return true;

    Refusal obstacle = {{0}};
    const bool on_gpus = take_gpus(platform, config, &obstacle);
    if (config->device == DEVICE_GPU)
        return on_gpus || refuse(refusal, "--device=gpu cannot be used. %s", obstacle.text);
    platform->choice = on_gpus ? (Refusal){"Every rank has a GPU of its own."} : obstacle;
    return true;
}

void platform_destroy(Platform *platform) {
    if (platform_uses_gpu(platform)) platform->device->ops->destroy(platform->device);
    if (platform->cpu) platform->cpu->ops->destroy(platform->cpu);
    placement_destroy(platform->placement);
    node_destroy(platform->node);
}
