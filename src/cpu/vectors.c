/* The vector kernels, shared out to the threads. */
#include "cpu/host.h"

#include "base/clock.h"
#include "base/memory.h"

#include <string.h>

enum {
    /* Below this many items, starting the threads costs more than they save. */
    THREADED_ITEMS = 1024,
    /* How many items ahead a transfer fetches, since the hardware cannot guess its lists. */
    PREFETCH_ITEMS = 32,
    BANDWIDTH_PASSES = 5,
};

/* One kernel's operands. */
typedef struct {
    Cpu *cpu;
    int64_t length;
    double alpha, beta;
    const double *in[2];
    double *out[2];
} Job;

static void run(void (*kernel)(void *context, Team team), void *context, int64_t items) {
    if (items < THREADED_ITEMS)
        kernel(context, (Team){0, 1});
    else
        threads_run(kernel, context);
}

static Range range_of(const Job *job, Team team) {
    const Range grains = team_share(team, groups_of(job->length, VECTOR_GRAIN));
    const int64_t begin = grains.begin * VECTOR_GRAIN, end = grains.end * VECTOR_GRAIN;
    return (Range){begin, end < job->length ? end : job->length};
}

static double value_of(Ratio ratio) {
    return *ratio.numerator / *ratio.denominator;
}

void cpu_collect(Cpu *cpu, Update update, double *sum) {
    double total = 0.0;
    for (int thread = 0; thread < cpu->threads; thread++) {
        total += cpu->partial[thread].value;
        cpu->partial[thread].value = 0.0;
    }
    if (sum) *sum = update == ADD ? *sum + total : total;
}

static void zero_share(void *context, Team team) {
    const Job *job = context;
    const Range range = range_of(job, team);
    memset(job->out[0] + range.begin, 0, (size_t)(range.end - range.begin) * sizeof(double));
}

void cpu_zero(Device *device, Row length, double *x) {
    run(zero_share, &(Job){(Cpu *)device, length, .out = {x}}, length);
}

static void dot_share(void *context, Team team) {
    const Job *job = context;
    job->cpu->partial[team.self].value =
        job->cpu->set->vectors->dot(range_of(job, team), job->in[0], job->in[1]);
}

void cpu_dot(Device *device, Row length, const double *x, const double *y, Update update,
             double *sum) {
    run(dot_share, &(Job){(Cpu *)device, length, .in = {x, y}}, length);
    cpu_collect((Cpu *)device, update, sum);
}

static void subtract_share(void *context, Team team) {
    const Job *job = context;
    job->cpu->partial[team.self].value = job->cpu->set->vectors->subtract(
        range_of(job, team), job->in[0], job->alpha, job->in[1], job->out[0]);
}

void cpu_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                  double *w, double *sum) {
    Job job = {(Cpu *)device, length, value_of(alpha), .in = {y, x}, .out = {w}};
    run(subtract_share, &job, length);
    cpu_collect(job.cpu, ASSIGN, sum);
}

static void advance_share(void *context, Team team) {
    const Job *job = context;
    job->cpu->set->vectors->advance(range_of(job, team), job->alpha, job->out[0], job->beta,
                                    job->in[0], job->out[1]);
}

void cpu_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta, const double *z,
                 double *p) {
    Job job = {(Cpu *)device, length, value_of(alpha), value_of(beta), {z}, {x, p}};
    run(advance_share, &job, length);
}

static void transfer_share(void *context, Team team) {
    const Transfer job = *(Transfer *)context;
    const Range share = team_share(team, job.count);
    for (int64_t k = share.begin; k < share.end; k++) {
        if (k + PREFETCH_ITEMS < share.end) {
            if (job.from) __builtin_prefetch(job.source + job.from[k + PREFETCH_ITEMS]);
            if (job.to) __builtin_prefetch(job.target + job.to[k + PREFETCH_ITEMS]);
        }
        const double value = job.source[job.from ? job.from[k] : k];
        double *target = &job.target[job.to ? job.to[k] : k];
        *target = job.update == ASSIGN ? value : *target + (job.update == ADD ? value : -value);
    }
}

void cpu_transfer(Device *device, Transfer transfer) {
    (void)device;
    run(transfer_share, &transfer, transfer.count);
}

static void invert_share(void *context, Team team) {
    const Job *job = context;
    const Range range = range_of(job, team);
    for (int64_t i = range.begin; i < range.end; i++)
        job->out[0][i] = job->in[0][i] == 0.0 ? 0.0 : 1.0 / job->in[0][i];
}

double *cpu_invert(Cpu *cpu, Row length, const double *diagonal) {
    double *inverse = cpu->base.ops->allocate(&cpu->base, length, sizeof(double));
    run(invert_share, &(Job){cpu, length, .in = {diagonal}, .out = {inverse}}, length);
    return inverse;
}

/* The best of a few dot products, which only read, as the sparse kernels mostly do. */
double cpu_measure_bandwidth(Device *device, size_t bytes) {
    const size_t length = bytes / (2 * sizeof(double));
    double *x = device->ops->allocate(device, length, sizeof(double));
    double *y = device->ops->allocate(device, length, sizeof(double));
    double best = 0.0;
    for (int pass = 0; pass < BANDWIDTH_PASSES; pass++) {
        const double start = clock_seconds();
        threads_run(dot_share, &(Job){(Cpu *)device, (int64_t)length, .in = {x, y}});
        const double rate = 2.0 * (double)memory_bytes(x) / (clock_seconds() - start);
        if (rate > best) best = rate;
    }
    cpu_collect((Cpu *)device, ASSIGN, NULL);
    device->ops->release(device, x);
    device->ops->release(device, y);
    return best;
}
