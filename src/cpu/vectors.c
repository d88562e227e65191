/* The vector kernels, shared out to the threads. */
#include "cpu/host.h"

#include "base/clock.h"
#include "base/memory.h"

#include <string.h>

enum {
    /* Below this many items, starting the threads costs more than they save. */
    THREADED_ITEMS = 1024,
    /* How many items ahead a transfer fetches, since the hardware cannot guess its lists. */
    PREFETCH_ITEMS = 160,
    BANDWIDTH_PASSES = 5,
};

/* One kernel's operands. */
typedef struct {
    Cpu *cpu;
    int64_t length;
    double alpha, beta;
    const double *in[2];
    double *out[2];
} Operands;

static void run(void (*kernel)(void *context, Team team), void *context, int64_t items) {
    if (items < THREADED_ITEMS)
        kernel(context, (Team){0, 1});
    else
        threads_run(kernel, context);
}

static Range range_of(const Operands *operands, Team team) {
    const Range grains = team_share(team, groups_of(operands->length, VECTOR_GRAIN));
    const int64_t begin = grains.begin * VECTOR_GRAIN, end = grains.end * VECTOR_GRAIN;
    return (Range){begin, end < operands->length ? end : operands->length};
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
    const Operands *operands = context;
    const Range range = range_of(operands, team);
    memset(operands->out[0] + range.begin, 0, (size_t)(range.end - range.begin) * sizeof(double));
}

void cpu_zero(Device *device, Row length, double *x) {
    run(zero_share, &(Operands){(Cpu *)device, length, .out = {x}}, length);
}

static void dot_share(void *context, Team team) {
    const Operands *operands = context;
    operands->cpu->partial[team.self].value = operands->cpu->set->vectors->dot(
        range_of(operands, team), operands->in[0], operands->in[1]);
}

void cpu_dot(Device *device, Row length, const double *x, const double *y, Update update,
             double *sum) {
    run(dot_share, &(Operands){(Cpu *)device, length, .in = {x, y}}, length);
    cpu_collect((Cpu *)device, update, sum);
}

static void subtract_share(void *context, Team team) {
    const Operands *operands = context;
    operands->cpu->partial[team.self].value =
        operands->cpu->set->vectors->subtract(range_of(operands, team), operands->in[0],
                                              operands->alpha, operands->in[1], operands->out[0]);
}

void cpu_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                  double *w, double *sum) {
    Operands operands = {(Cpu *)device, length, value_of(alpha), .in = {y, x}, .out = {w}};
    run(subtract_share, &operands, length);
    cpu_collect(operands.cpu, ASSIGN, sum);
}

static void advance_share(void *context, Team team) {
    const Operands *operands = context;
    operands->cpu->set->vectors->advance(range_of(operands, team), operands->alpha,
                                         operands->out[0], operands->beta, operands->in[0],
                                         operands->out[1]);
}

void cpu_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta, const double *z,
                 double *p) {
    Operands operands = {(Cpu *)device, length, value_of(alpha), value_of(beta), {z}, {x, p}};
    run(advance_share, &operands, length);
}

static void transfer_share(void *context, Team team) {
    const Transfer operands = *(Transfer *)context;
    const Range share = team_share(team, operands.count);
    for (int64_t k = share.begin; k < share.end; k++) {
        if (k + PREFETCH_ITEMS < share.end) {
            if (operands.from)
                __builtin_prefetch(operands.source + operands.from[k + PREFETCH_ITEMS]);
            if (operands.to) __builtin_prefetch(operands.target + operands.to[k + PREFETCH_ITEMS]);
        }
        const double value = operands.source[operands.from ? operands.from[k] : k];
        double *target = &operands.target[operands.to ? operands.to[k] : k];
        *target =
            operands.update == ASSIGN ? value : *target + (operands.update == ADD ? value : -value);
    }
}

void cpu_transfer(Device *device, Transfer transfer) {
    (void)device;
    run(transfer_share, &transfer, transfer.count);
}

static void invert_share(void *context, Team team) {
    const Operands *operands = context;
    const Range range = range_of(operands, team);
    for (int64_t i = range.begin; i < range.end; i++)
        operands->out[0][i] = operands->in[0][i] == 0.0 ? 0.0 : 1.0 / operands->in[0][i];
}

double *cpu_invert(Cpu *cpu, Row length, const double *diagonal) {
    double *inverse = cpu->base.ops->allocate(&cpu->base, length, sizeof(double));
    run(invert_share, &(Operands){cpu, length, .in = {diagonal}, .out = {inverse}}, length);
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
        threads_run(dot_share, &(Operands){(Cpu *)device, (int64_t)length, .in = {x, y}});
        const double rate = 2.0 * (double)memory_bytes(x) / (clock_seconds() - start);
        if (rate > best) best = rate;
    }
    cpu_collect((Cpu *)device, ASSIGN, NULL);
    device->ops->release(device, x);
    device->ops->release(device, y);
    return best;
}
