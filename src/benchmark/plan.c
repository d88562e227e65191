#include "benchmark/plan.h"

#include "machine/threads.h"

#include <math.h>

/* Address space that holds nothing. Packing reserves more than it fills; each large block has up to
 * a huge page of slack; and glibc maps a heap for each further thread that allocates. */
static const double PACKING_HEADROOM = 1.25, MOST_SLACK_BYTES = 64e6, THREAD_HEAP_BYTES = 64 << 20;

int64_t budget_ranks_that_fit(const Budget *budget, const Plan *plan) {
    return (int64_t)(budget->host.available / (PEAK_MARGIN * plan->host_peak));
}

/* This rank's; or, for a stand-in, the one with the most columns: inside the process grid, and in
 * the thicker slab. */
static Box box_to_plan(const Config *config) {
    const Domain *domain = &config->domain;
    if (config->ranks == ranks_count()) return box_of_rank(domain, ranks_self(), 0);
    const int inner = (domain->npx > 1) + domain->npx * (domain->npy > 1);
    Box busiest = box_of_rank(domain, inner, 0);
    for (int ipz = 1; ipz < domain->npz; ipz++) {
        const Box box = box_of_rank(domain, inner + ipz * domain->npx * domain->npy, 0);
        if (box.columns > busiest.columns) busiest = box;
    }
    return busiest;
}

static Footprint footprint_on(const Device *device, const Box *box, const Method *method) {
    return device->ops->footprint(device, box, method);
}

/* Phases 2 and 3, which run on the CPU whatever the device. */
static double reference_peak(const Platform *platform, const Box *box, Method method) {
    if (KERNEL_SET[method.kernels].storage != STORAGE_NONE) method.kernels = KERNELS_REFERENCE;
    return footprint_on(platform->cpu, box, &method).peak;
}

static double address_space_for(double bytes) {
    return bytes + fmin(bytes, MOST_SLACK_BYTES) + (threads_count() - 1) * THREAD_HEAP_BYTES;
}

static Need need_of_rank(const Budget *budget, const Config *config) {
    const Platform *platform = budget->platform;
    const Box box = box_to_plan(config);
    const Footprint own = footprint_on(platform->device, &box, &config->method);
    const double reference = reference_peak(platform, &box, config->method);
    /* CUDA maps a GPU's memory into the host's address space too. */
    if (platform_uses_gpu(platform))
        return (Need){.resident = budget->fixed_bytes + reference,
                      .mapped = address_space_for(reference + own.peak),
                      .on_gpu = own.peak};
    /* The generated matrix stays mapped until it is packed, though its pages go back sooner. */
    const bool packs = KERNEL_SET[config->method.kernels].storage == STORAGE_SLICED;
    const double packing = packs ? reference + PACKING_HEADROOM * own.live : 0.0;
    return (Need){.resident = budget->fixed_bytes + own.peak,
                  .mapped = address_space_for(fmax(own.peak, packing))};
}

Plan plan_predict(const Budget *budget, const Config *config) {
    const Platform *platform = budget->platform;
    const Box box = box_to_plan(config);
    const Need need = need_of_rank(budget, config);
    const bool on_gpu = platform_uses_gpu(platform);
    const double sharers = on_gpu ? platform->gpu_sharers : node_count(platform->node);
    const double gpu_memory = (double)platform->device->own_memory;
    enum { LIVE, MEMORY, INSTALLED, SUMS };
    double sum[SUMS] = {[LIVE] = footprint_on(platform->device, &box, &config->method).live,
                        [MEMORY] = (on_gpu ? gpu_memory : budget->host.total) / sharers,
                        [INSTALLED] = (on_gpu ? gpu_memory : budget->host.installed) / sharers};
    double peak[] = {need.resident, need.on_gpu};
    ranks_reduce(sum, SUMS, REDUCE_SUM);
    ranks_reduce(peak, 2, REDUCE_MAX);
    const double by_ranks = (double)config->ranks / ranks_count();
    /* Stand-ins all have the thicker slab's box, so data goes by rows and not by ranks. */
    const double by_rows = (double)box_global_rows(&box) / (double)ranks_total(box.rows);
    return (Plan){.live = by_rows * sum[LIVE],
                  .memory = by_ranks * sum[MEMORY],
                  .installed = by_ranks * sum[INSTALLED],
                  .host_peak = peak[0],
                  .gpu_peak = peak[1]};
}

bool plan_fits(Plan *plan, const Budget *budget, const Config *config, Refusal *refusal) {
    if (!config_check_domain(&config->domain, config->ranks, refusal)) return false;
    *plan = plan_predict(budget, config);
    return all_accept(budget_covers(budget, need_of_rank(budget, config), refusal), refusal);
}
