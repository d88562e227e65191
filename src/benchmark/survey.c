#include "benchmark/survey.h"

#include "base/clock.h"
#include "base/memory.h"
#include "machine/inquiry.h"
#include "machine/links.h"
#include "machine/threads.h"

#include <math.h>

/* The largest block for a rank's streaming trial: beyond any cache, yet quick to touch. */
static const double STREAM_BYTES = 1e9;

/* Two periods of a cgroup's CPU quota: the least time over which one shows. */
static const double QUOTA_SECONDS = 0.2;
enum { CORE_STEPS = 100000 }; /* Between two looks at the clock. */

static void step_on_registers(void *rates, Team team) {
    const double start = clock_seconds();
    volatile double result = 0.0;
    double steps = 0.0;
    while (clock_seconds() - start < QUOTA_SECONDS) {
        double value = result;
        for (int step = 0; step < CORE_STEPS; step++) value = 0.5 * value + 1.0;
        result = value;
        steps += CORE_STEPS;
    }
    ((double *)rates)[team.self] = steps / (clock_seconds() - start);
}

/* The slowest thread's, since the others wait for it. */
static double try_cores(void) {
    double *rates = memory_allocate((size_t)threads_count(), sizeof *rates);
    ranks_barrier();
    threads_run(step_on_registers, rates);
    double least = rates[0];
    for (int thread = 1; thread < threads_count(); thread++) least = fmin(least, rates[thread]);
    memory_release(rates);
    return least;
}

int survey_partners(const Domain *domain, int rank, int partner[MOST_PARTNERS]) {
    const int extent[3] = {domain->npx, domain->npy, domain->npz};
    int count = 0;
    for (int axis = 0, stride = 1; axis < 3; stride *= extent[axis++]) {
        const int ranks = extent[axis], place = rank / stride % ranks;
        const int next = rank + stride * ((place + 1) % ranks - place);
        const int previous = rank + stride * ((place + ranks - 1) % ranks - place);
        if (ranks > 1) partner[count++] = place % 2 == 0 ? next : previous;
        if (ranks > 2) partner[count++] = place % 2 == 0 ? previous : next;
    }
    return count;
}

static Link try_links_to_other_nodes(const Domain *domain, const Node *node) {
    const int self = ranks_self();
    int *local = memory_allocate((size_t)node_count(node), sizeof *local);
    node_gather(node, &self, sizeof self, local);
    int partner[MOST_PARTNERS], remote = 0;
    const int partners = survey_partners(domain, self, partner);
    for (int at = 0; at < partners; at++) {
        const int place = count_below(local, node_count(node), partner[at]);
        if (place == node_count(node) || local[place] != partner[at])
            partner[remote++] = partner[at];
    }
    memory_release(local);
    return links_try(partner, remote);
}

/* A set belongs to the period that holds its middle. */
static void fill_periods(Vitals *vitals, const Result *result, Row rows) {
    const Effort *effort = &result->effort;
    Usage usage[PERIODS] = {0};
    double sets[PERIODS] = {0}, elapsed = 0.0;
    for (const Set *set = result->sets; set < result->sets + effort->sets; set++) {
        const double middle = (elapsed + set->seconds / 2) / effort->timed_seconds;
        const int period = (int)fmin(PERIODS * middle, PERIODS - 1);
        usage[period].compute += set->own.compute;
        usage[period].running += set->own.running;
        usage[period].queued += set->own.queued;
        sets[period]++;
        elapsed += set->seconds;
    }
    const double visits = (double)rows * effort->iterations;
    vitals->pace = vitals->compute_seconds / (double)effort->sets / visits;
    for (int period = 0; period < PERIODS; period++) {
        if (sets[period] == 0) continue;
        const double running = usage[period].running, ready = running + usage[period].queued;
        vitals->period_pace[period] = usage[period].compute / sets[period] / visits;
        if (running > 0.0 && ready >= QUOTA_SECONDS)
            vitals->period_demand[period] = ready / running;
    }
}

static Vitals vitals_of_node(const Node *node, const Vitals *own) {
    const int count = node_count(node);
    Vitals *rank = memory_allocate((size_t)count, sizeof *rank);
    node_gather(node, own, sizeof *own, rank);
    int slowest = 0, best_linked = 0;
    double stream_rate = 0.0, core_rate = INFINITY;
    for (int at = 0; at < count; at++) {
        if (rank[at].pace > rank[slowest].pace) slowest = at;
        if (rank[at].link_rate > rank[best_linked].link_rate) best_linked = at;
        stream_rate += rank[at].stream_rate / count;
        core_rate = fmin(core_rate, rank[at].core_rate);
    }
    Vitals vitals = rank[slowest];
    vitals.first_rank = rank[0].first_rank;
    vitals.ranks = count;
    vitals.stream_rate = stream_rate;
    vitals.core_rate = core_rate;
    vitals.link_rate = rank[best_linked].link_rate;
    vitals.link_latency = rank[best_linked].link_latency;
    for (int at = 0; at < count; at++)
        for (int period = 0; period < PERIODS; period++)
            vitals.period_demand[period] =
                fmax(vitals.period_demand[period], rank[at].period_demand[period]);
    memory_release(rank);
    return vitals;
}

void survey_nodes(const Job *job, const Ledger *ledger, size_t spare_bytes, Result *result) {
    const Domain *domain = &job->config.domain;
    const Node *node = job->platform.node;
    Device *device = job->platform.device;
    Vitals own = {.host = host_name(),
                  .first_rank = ranks_self(),
                  .compute_seconds = ledger->compute,
                  .halo_wait_seconds = ledger->halo_wait,
                  .reduce_wait_seconds = ledger->seconds[ACCOUNT_REDUCE]};
    fill_periods(&own, result, box_of_rank(domain, ranks_self(), 0).rows);

    ranks_barrier();
    own.stream_rate =
        device->ops->measure_bandwidth(device, (size_t)fmin((double)spare_bytes, STREAM_BYTES));
    result->bandwidth = own.stream_rate;
    ranks_reduce(&result->bandwidth, 1, REDUCE_SUM);
    if (job->platform.nodes > 1) {
        own.core_rate = try_cores();
        const Link link = try_links_to_other_nodes(domain, node);
        own.link_rate = link.rate;
        own.link_latency = link.latency;
    }

    const Vitals vitals = vitals_of_node(node, &own);
    int nodes;
    Vitals *all = inquire_of_nodes(node, &vitals, sizeof vitals, &nodes);
    if (all) result->health = health_judge(all, nodes);
}
