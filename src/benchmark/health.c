/* A slow node makes the others wait, so waiting accuses no one. A node is judged by the time that
 * it computes, and by trials of its own memory and links. */
#include "benchmark/health.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

const char *const CAUSE_NAMES[CAUSES] = {"none", "compute", "memory", "network"};

/* The least slowdowns that name a node. Lower ones would catch milder faults, and sound nodes. */
typedef struct {
    double lasting; /* Of computing, in three periods of four. */
    double passing; /* Of computing, in any one period. */
    double demand;  /* For a CPU, in any one period. */
    double link;
} Limits;

/* A link of half the width just passes 1.8. A few nodes do not show how far sound ones differ. */
enum { MANY_NODES = 8 };
static const Limits AMONG_MANY = {1.10, 1.5, 1.5, 1.8}, AMONG_FEW = {1.25, 1.8, 1.5, 8.0};

/* Among many, a slowdown must also exceed their scatter by this many standard deviations. */
static const double DEVIATIONS = 5.0;

/* A node that lost less than this may just have had an interruption. */
static const double LEAST_LOST_SECONDS = 0.25;

/* Where a figure lies in Vitals. */
typedef size_t Figure;
#define FIGURE(name) offsetof(Vitals, name)

typedef struct {
    double median;
    double noise; /* The scatter of the logarithm. */
} Norm;

/* Over the nodes that have the figure. `better` is 1 where less is better, and -1 where more is. */
static Norm norm_of(const Health *health, Figure figure, double better) {
    double *logarithm = memory_allocate((size_t)health->nodes, sizeof *logarithm);
    int count = 0;
    for (const Vitals *node = health->node; node < health->node + health->nodes; node++) {
        const double value = *(const double *)((const char *)node + figure);
        if (value > 0.0) logarithm[count++] = better * log(value);
    }
    const Norm norm = {count > 0 ? exp(better * median_of(logarithm, count)) : 0.0,
                       scatter_of(logarithm, count)};
    memory_release(logarithm);
    return norm;
}

static double above_noise(double limit, double noise) {
    return fmax(limit, exp(DEVIATIONS * noise));
}

/* 1 if either figure is missing. */
static double ratio(double figure, double other) {
    return figure > 0.0 && other > 0.0 ? figure / other : 1.0;
}

static Verdict judge_links(const Vitals *node, const Vitals *typical, Limits limits) {
    const double slowdown = ratio(typical->link_rate, node->link_rate);
    return (Verdict){.cause = slowdown >= limits.link ? CAUSE_NETWORK : CAUSE_NONE,
                     .slowdown = slowdown};
}

/* Memory is the cause if streaming is at least half as slow as computing, and arithmetic on
 * registers is not. A lack of CPU time slows both. */
static Cause cause_of(double slowdown, const Vitals *node, const Vitals *typical) {
    const double half = sqrt(slowdown);
    return ratio(typical->stream_rate, node->stream_rate) >= half &&
                   ratio(typical->core_rate, node->core_rate) < half
               ? CAUSE_MEMORY
               : CAUSE_COMPUTE;
}

/* The periods from the first to the last in which a figure is `limit` times the typical one. */
static Verdict find_spell(const double figure[PERIODS], const double typical[PERIODS],
                          double limit) {
    Verdict spell = {.is_throughout = true};
    for (int period = 0; period < PERIODS; period++) {
        if (figure[period] == 0.0) continue;
        const double slowdown = ratio(figure[period], typical[period]);
        spell.is_throughout &= slowdown >= limit;
        if (slowdown < limit) continue;
        if (!spell.cause) spell.first_period = period;
        spell.cause = CAUSE_COMPUTE;
        spell.last_period = period;
        if (slowdown > spell.slowdown) spell.worst_period = period;
        spell.slowdown = fmax(spell.slowdown, slowdown);
    }
    return spell;
}

static Verdict judge_pace(const Vitals *node, const Vitals *typical, Limits limits) {
    const double overall = ratio(node->pace, typical->pace);
    if (node->compute_seconds * (1.0 - 1.0 / overall) < LEAST_LOST_SECONDS) return (Verdict){0};
    double slowdown[PERIODS];
    int count = 0;
    for (int period = 0; period < PERIODS; period++)
        if (node->period_pace[period] > 0.0)
            slowdown[count++] = ratio(node->period_pace[period], typical->period_pace[period]);
    if (quantile_of(slowdown, count, 0.25) < limits.lasting)
        return find_spell(node->period_pace, typical->period_pace, limits.passing);
    return (Verdict){cause_of(overall, node, typical), overall, .is_throughout = true};
}

static Verdict judge_computing(const Vitals *node, const Vitals *typical, Limits limits) {
    Verdict starved = find_spell(node->period_demand, typical->period_demand, limits.demand);
    starved.is_starved = true;
    return starved.cause ? starved : judge_pace(node, typical, limits);
}

/* Finds a figure's typical value in each period, and returns the usual noise within one. */
static double find_typical_periods(const Health *health, Figure figure, double typical[PERIODS]) {
    double noise[PERIODS];
    int count = 0;
    for (int period = 0; period < PERIODS; period++) {
        const Norm norm = norm_of(health, figure + period * sizeof(double), 1);
        typical[period] = norm.median;
        if (norm.median > 0.0) noise[count++] = norm.noise;
    }
    return median_of(noise, count);
}

static Limits find_norms(Health *health) {
    Vitals *typical = &health->typical;
    const double pace_noise =
        find_typical_periods(health, FIGURE(period_pace), typical->period_pace);
    const double demand_noise =
        find_typical_periods(health, FIGURE(period_demand), typical->period_demand);
    const Norm links = norm_of(health, FIGURE(link_rate), -1);
    typical->link_rate = links.median;
    typical->pace = norm_of(health, FIGURE(pace), 1).median;
    typical->stream_rate = norm_of(health, FIGURE(stream_rate), -1).median;
    typical->core_rate = norm_of(health, FIGURE(core_rate), -1).median;
    if (health->nodes < MANY_NODES) return AMONG_FEW;
    return (Limits){
        above_noise(AMONG_MANY.lasting, pace_noise), above_noise(AMONG_MANY.passing, pace_noise),
        above_noise(AMONG_MANY.demand, demand_noise), above_noise(AMONG_MANY.link, links.noise)};
}

static void add_suspect(Health *health, int node) {
    int place = health_named(health);
    const double slowdown = health->verdict[node].slowdown;
    for (; place > 0 && health->verdict[health->worst[place - 1]].slowdown < slowdown; place--)
        if (place < MOST_NAMED) health->worst[place] = health->worst[place - 1];
    if (place < MOST_NAMED) health->worst[place] = node;
    health->suspects++;
}

Health health_judge(Vitals *node, int nodes) {
    Health health = {nodes, node, .verdict = memory_allocate((size_t)nodes, sizeof(Verdict))};
    const Limits limits = find_norms(&health);
    for (int at = 0; at < nodes; at++) {
        const Verdict network = judge_links(&node[at], &health.typical, limits);
        const Verdict computing = judge_computing(&node[at], &health.typical, limits);
        /* A starved node also answers messages late, so computing is cleared only by a link that
         * is far worse. */
        const bool link_is_worse = network.slowdown > computing.slowdown * computing.slowdown;
        health.verdict[at] = network.cause && link_is_worse ? network : computing;
        if (health.verdict[at].cause) add_suspect(&health, at);
    }
    return health;
}

void health_destroy(Health *health) {
    memory_release(health->verdict);
}
