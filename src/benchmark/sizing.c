#include "benchmark/sizing.h"

#include "base/text.h"
#include "benchmark/ladder.h"

static void move_to_rung(const Budget *budget, Config *config, int rung) {
    config->domain = ladder_domain(config, platform_uses_gpu(budget->platform), rung);
}

static bool is_below_share(const Budget *budget, const Config *config) {
    Refusal ignored;
    if (!config_check_domain(&config->domain, config->ranks, &ignored)) return false;
    const Plan plan = plan_predict(budget, config);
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
    int low = 0, high = LADDER_RUNGS;
    while (low < high) {
        const int rung = (low + high) / 2;
        move_to_rung(budget, &config, rung);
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
    move_to_rung(budget, &config, largest);
    const Plan plan = plan_predict(budget, &config);
    return refuse(refusal,
                  "%s does not fit. %s The largest box that fits is --nx=%d --ny=%d --nz=%d, "
                  "whose data fills %.1f%% of the memory.",
                  request, reason.text, domain->nx, domain->ny, domain->nz,
                  100.0 * plan.live / plan.memory);
}

static bool pick_box(const Budget *budget, Config *config, Refusal *refusal) {
    move_to_rung(budget, config, climb_while(is_below_share, budget, *config));
    return config_check_domain(&config->domain, config->ranks, refusal) ||
           refuse(refusal,
                  "--memory=%g%% takes more rows than a rank can index. Start more ranks on each "
                  "node.",
                  config->memory_percent);
}

bool sizing_plan(Plan *plan, const Budget *budget, Config *config, Refusal *refusal) {
    if (config->memory_percent > 0 && !pick_box(budget, config, refusal)) return false;
    return plan_fits(plan, budget, config, refusal) ||
           refuse_size(budget, *config, *refusal, refusal);
}
