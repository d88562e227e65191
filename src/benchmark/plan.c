#include "benchmark/plan.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

/* Candidate boxes form a ladder from 16^3 to 1288^3, the last cube whose rows fit a Row. Each rung
 * lengthens one side by 8. */
enum { SHORTEST_SIDE = 16, SIDE_STEP = 8, RUNGS = 3 * (1288 - SHORTEST_SIDE) / SIDE_STEP + 1 };

/* --memory aims this much higher than asked, so that the prediction's error cannot leave a run
 * just short of an official quarter. More would waste memory and time. */
static const double SHARE_MARGIN = 1.01;

/* A peak counts this much higher when it is held against a limit. That covers the prediction's
 * error and MPI's buffers, at the price of refusing a box that might just have fitted. */
static const double PEAK_MARGIN = 1.04;

Budget budget_measure(const Platform *platform) {
    return (Budget){platform, capacity_of_node(""), capacity_peak_resident()};
}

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

/* This rank's own figures. */
static Plan plan_of_rank(const Budget *budget, const Config *config) {
    const Platform *platform = budget->platform;
    const Device *device = platform->device;
    const Box box = box_to_plan(config);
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

static Plan plan_of_job(const Budget *budget, const Config *config) {
    const Plan own = plan_of_rank(budget, config);
    double sums[] = {own.live, own.memory, own.installed};
    double peaks[] = {own.host_peak, own.gpu_peak};
    ranks_reduce(sums, 3, REDUCE_SUM);
    ranks_reduce(peaks, 2, REDUCE_MAX);
    const double scale = (double)config->ranks / ranks_count();
    /* Stand-ins all have the thicker slab's box, so data goes by their rows and not their number.
     */
    const Box box = box_to_plan(config);
    const double data_scale = (double)box_global_rows(&box) / (double)ranks_total(box.rows);
    return (Plan){data_scale * sums[0], scale * sums[1], scale * sums[2], peaks[0], peaks[1]};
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
    const double on_rank = PEAK_MARGIN * own.host_peak;
    const double on_node = sum_over_node(platform->node, on_rank);
    const double on_gpu = PEAK_MARGIN * own.gpu_peak * platform->gpu_sharers;
    const double free_on_gpu = (double)platform->device->own_memory_free;
    if (on_gpu > free_on_gpu)
        return refuse(refusal, "It needs %.4g GB on a GPU that has %.4g GB free.", on_gpu / 1e9,
                      free_on_gpu / 1e9);
    if (on_node > budget->host.available)
        return refuse(
            refusal, "It needs %.4g GB on a node with %d rank%s, and %s has %.4g GB free.",
            on_node / 1e9, node_count(platform->node), node_count(platform->node) == 1 ? "" : "s",
            budget->host.bound_by, budget->host.available / 1e9);
    if (on_rank > budget->host.address_space)
        return refuse(refusal, "It needs %.4g GB a rank, and `ulimit -v` allows %.4g GB.",
                      on_rank / 1e9, budget->host.address_space / 1e9);
    return true;
}

bool plan_fits(Plan *plan, const Budget *budget, const Config *config, Refusal *refusal) {
    if (!config_check_domain(&config->domain, config->ranks, refusal)) return false;
    *plan = plan_of_job(budget, config);
    return all_accept(rank_fits(budget, plan_of_rank(budget, config), refusal), refusal);
}

static Domain domain_on_rung(const Domain *grid, int rung) {
    return (Domain){.nx = SHORTEST_SIDE + SIDE_STEP * ((rung + 2) / 3),
                    .ny = SHORTEST_SIDE + SIDE_STEP * ((rung + 1) / 3),
                    .nz = SHORTEST_SIDE + SIDE_STEP * (rung / 3),
                    .npx = grid->npx,
                    .npy = grid->npy,
                    .npz = grid->npz};
}

static bool is_below_share(const Budget *budget, const Config *config) {
    Refusal ignored;
    if (!config_check_domain(&config->domain, config->ranks, &ignored)) return false;
    const Plan plan = plan_of_job(budget, config);
    return 100.0 * plan.live < SHARE_MARGIN * config->memory_percent * plan.memory;
}

static bool is_within_memory(const Budget *budget, const Config *config) {
    Plan plan;
    Refusal ignored;
    return plan_fits(&plan, budget, config, &ignored);
}

/* The lowest rung where a condition that holds for small boxes no longer does. */
static int climb_while(bool (*holds)(const Budget *, const Config *), const Budget *budget,
                       Config config) {
    int low = 0, high = RUNGS;
    while (low < high) {
        const int rung = (low + high) / 2;
        config.domain = domain_on_rung(&config.domain, rung);
        if (holds(budget, &config))
            low = rung + 1;
        else
            high = rung;
    }
    return low;
}

static bool refuse_size(const Budget *budget, Config config, Refusal reason, Refusal *refusal) {
    const Domain *domain = &config.domain;
    char request[96] = "";
    text_append(request, sizeof request, "A box of %d x %d x %d", domain->nx, domain->ny,
                domain->pz > 0 && domain->zu > domain->nz ? domain->zu : domain->nz);
    if (config.memory_percent > 0)
        text_append(request, sizeof request, ", for --memory=%g%%,", config.memory_percent);

    const int largest = climb_while(is_within_memory, budget, config) - 1;
    if (largest < 0)
        return refuse(refusal, "%s does not fit. %s No box fits: start fewer ranks on a node.",
                      request, reason.text);
    config.domain = domain_on_rung(domain, largest);
    const Plan plan = plan_of_job(budget, &config);
    return refuse(refusal,
                  "%s does not fit. %s The largest box that fits is --nx=%d --ny=%d --nz=%d, "
                  "whose data fills %.1f%% of the memory.",
                  request, reason.text, domain->nx, domain->ny, domain->nz,
                  100.0 * plan.live / plan.memory);
}

static bool pick_box(const Budget *budget, Config *config, Refusal *refusal) {
    config->domain = domain_on_rung(&config->domain, climb_while(is_below_share, budget, *config));
    return config_check_domain(&config->domain, config->ranks, refusal) ||
           refuse(refusal,
                  "--memory=%g%% takes more rows than a rank can index. Start more ranks on each "
                  "node.",
                  config->memory_percent);
}

bool plan_create(Plan *plan, const Budget *budget, Config *config, Refusal *refusal) {
    if (config->memory_percent > 0 && !pick_box(budget, config, refusal)) return false;
    return plan_fits(plan, budget, config, refusal) ||
           refuse_size(budget, *config, *refusal, refusal);
}
