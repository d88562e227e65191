#include "benchmark/plan.h"

#include "machine/memory.h"

#include <math.h>

/* Candidate boxes form a ladder from 16^3 to 1288^3, the last cube within a Row. Each rung
 * lengthens one side by 8. */
enum { SHORTEST_SIDE = 16, SIDE_STEP = 8, RUNGS = 3 * (1288 - SHORTEST_SIDE) / SIDE_STEP + 1 };

/* --memory aims this much higher than asked, so that the prediction's error cannot leave a run
 * just short of an official quarter. More would waste memory and time. */
static const double SHARE_MARGIN = 1.01;

Budget budget_measure(const Platform *platform) {
    return (Budget){platform, capacity_of_node(""), capacity_peak_resident()};
}

/* The one with the most columns: inside the process grid, and in the thicker slab. */
static Box busiest_box(const Domain *domain) {
    const int inner = (domain->npx > 1) + domain->npx * (domain->npy > 1);
    Box busiest = box_of_rank(domain, inner, 0);
    for (int ipz = 1; ipz < domain->npz; ipz++) {
        const Box box = box_of_rank(domain, inner + ipz * domain->npx * domain->npy, 0);
        if (box.columns > busiest.columns) busiest = box;
    }
    return busiest;
}

/* This rank's own figures. */
static Plan plan_of_rank(const Budget *budget, const Config *config) {
    const Platform *platform = budget->platform;
    const Device *device = platform->device;
    const Box box = config->ranks == ranks_count() ? box_of_rank(&config->domain, ranks_self(), 0)
                                                   : busiest_box(&config->domain);
    const Footprint footprint = device->ops->footprint(device, &box, &config->method);
    if (!platform_uses_gpu(platform)) {
        const int sharers = node_count(platform->node);
        return (Plan){.live = footprint.live,
                      .memory = budget->host.total / sharers,
                      .installed = budget->host.installed / sharers,
                      .host_peak = budget->fixed_bytes + footprint.peak};
    }
    Method plain = config->method;
    if (plain.kernels != KERNELS_STENCIL) plain.kernels = KERNELS_REFERENCE;
    const double reference_peak = platform->cpu->ops->footprint(platform->cpu, &box, &plain).peak;
    const double memory = (double)device->own_memory / platform->gpu_sharers;
    return (Plan){.live = footprint.live,
                  .memory = memory,
                  .installed = memory,
                  .host_peak = budget->fixed_bytes + fmax(footprint.host_peak, reference_peak),
                  .gpu_peak = footprint.peak};
}

static Plan plan_of_job(Plan own, int ranks) {
    double sums[] = {own.live, own.memory, own.installed};
    double peaks[] = {own.host_peak, own.gpu_peak};
    ranks_reduce(sums, 3, REDUCE_SUM);
    ranks_reduce(peaks, 2, REDUCE_MAX);
    const double scale = (double)ranks / ranks_count();
    return (Plan){scale * sums[0], scale * sums[1], scale * sums[2], peaks[0], peaks[1]};
}

static double sum_over_node(const Node *node, double value) {
    double *values = memory_allocate((size_t)node_count(node), sizeof *values);
    node_gather(node, &value, sizeof value, values);
    double sum = 0.0;
    for (int rank = 0; rank < node_count(node); rank++) sum += values[rank];
    memory_release(values);
    return sum;
}

static bool rank_fits(const Budget *budget, Plan own, Refusal *refusal) {
    const Platform *platform = budget->platform;
    const double on_node = sum_over_node(platform->node, own.host_peak);
    const double on_gpu = own.gpu_peak * platform->gpu_sharers;
    const double free_on_gpu = (double)platform->device->own_memory_free;
    if (on_gpu > free_on_gpu)
        return refuse(refusal, "It needs %.4g GB on a GPU that has %.4g GB free.", on_gpu / 1e9,
                      free_on_gpu / 1e9);
    if (on_node > budget->host.available)
        return refuse(
            refusal, "It needs %.4g GB on a node with %d rank%s, and %s has %.4g GB free.",
            on_node / 1e9, node_count(platform->node), node_count(platform->node) == 1 ? "" : "s",
            budget->host.bound_by, budget->host.available / 1e9);
    if (own.host_peak > budget->host.address_space)
        return refuse(refusal, "It needs %.4g GB a rank, and `ulimit -v` allows %.4g GB.",
                      own.host_peak / 1e9, budget->host.address_space / 1e9);
    return true;
}

bool plan_fits(Plan *plan, const Budget *budget, const Config *config, Refusal *refusal) {
    if (!config_check_domain(&config->domain, config->ranks, refusal)) return false;
    const Plan own = plan_of_rank(budget, config);
    *plan = plan_of_job(own, config->ranks);
    return all_accept(rank_fits(budget, own, refusal), refusal);
}

static Domain domain_on_rung(const Domain *grid, int rung) {
    return (Domain){.nx = SHORTEST_SIDE + SIDE_STEP * ((rung + 2) / 3),
                    .ny = SHORTEST_SIDE + SIDE_STEP * ((rung + 1) / 3),
                    .nz = SHORTEST_SIDE + SIDE_STEP * (rung / 3),
                    .npx = grid->npx,
                    .npy = grid->npy,
                    .npz = grid->npz};
}

/* The lowest rung that fills `share` of the memory or does not fit; RUNGS if there is none. */
static int climb(const Budget *budget, Config config, double share) {
    int low = 0, high = RUNGS;
    while (low < high) {
        const int rung = (low + high) / 2;
        config.domain = domain_on_rung(&config.domain, rung);
        Plan plan;
        Refusal ignored;
        if (plan_fits(&plan, budget, &config, &ignored) && plan.live < share * plan.memory)
            low = rung + 1;
        else
            high = rung;
    }
    return low;
}

/* Words a refusal from what was asked and why it does not fit. */
static bool refuse_size(const Budget *budget, Config config, const char *request,
                        const char *reason, Refusal *refusal) {
    const int largest = climb(budget, config, 1.0) - 1;
    if (largest < 0)
        return refuse(refusal, "%s does not fit. %s No box fits: start fewer ranks on a node.",
                      request, reason);
    config.domain = domain_on_rung(&config.domain, largest);
    Plan plan;
    plan_fits(&plan, budget, &config, refusal);
    return refuse(refusal,
                  "%s does not fit. %s The largest box that fits is --nx=%d --ny=%d --nz=%d, "
                  "whose data fills %.1f%% of the memory.",
                  request, reason, config.domain.nx, config.domain.ny, config.domain.nz,
                  100.0 * plan.live / plan.memory);
}

bool plan_create(Plan *plan, const Budget *budget, Config *config, Refusal *refusal) {
    const Domain *domain = &config->domain;
    char request[64];
    if (config->memory_percent > 0) {
        const double share = SHARE_MARGIN * config->memory_percent / 100.0;
        config->domain = domain_on_rung(domain, climb(budget, *config, share));
        snprintf(request, sizeof request, "--memory=%g%%", config->memory_percent);
    } else {
        snprintf(request, sizeof request, "A box of %d x %d x %d", domain->nx, domain->ny,
                 domain->pz > 0 && domain->zu > domain->nz ? domain->zu : domain->nz);
    }
    Refusal reason;
    if (plan_fits(plan, budget, config, &reason)) return true;
    /* The climb stopped at the first box that does not fit, which is not the one asked for. */
    if (config->memory_percent > 0 && config_check_domain(domain, config->ranks, refusal))
        refuse(&reason, "Set-up needs more memory than the timed sets keep.");
    return refuse_size(budget, *config, request, reason.text, refusal);
}
