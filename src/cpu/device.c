/* The CPU device's memory, clock and table of operations. Every call finishes before it returns. */
#include "cpu/host.h"

#include "base/clock.h"
#include "base/memory.h"
#include "reference/reference.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* No system has smaller pages. */
enum { PAGE = 4096 };

void *cpu_adopt(Cpu *cpu, void *block) {
    cpu->base.live_bytes += memory_bytes(block);
    return block;
}

static void touch_pages(void *block, Team team) {
    const Range share = team_share(team, groups_of((int64_t)memory_bytes(block), PAGE));
    for (int64_t page = share.begin; page < share.end; page++) ((char *)block)[page * PAGE] = 0;
}

/* Each thread first touches the share that it will work on, which puts it in nearby memory. */
static void *allocate(Device *device, size_t count, size_t size) {
    void *block = memory_allocate(count, size);
    if (count * size > PAGE) threads_run(touch_pages, block);
    return cpu_adopt((Cpu *)device, block);
}

static void release(Device *device, void *block) {
    device->live_bytes -= memory_bytes(block);
    memory_release(block);
}

static void copy(Device *device, void *target, const void *source, size_t bytes) {
    (void)device;
    memcpy(target, source, bytes);
}

static void finish(Device *device) {
    (void)device;
}

static void renumber(Device *device, Row count, Row *list, const Row *map) {
    (void)device;
    for (Row k = 0; k < count; k++) list[k] = map[list[k]];
}

static void reduce(Device *device, double *scalars, int count) {
    group_reduce(device->group, scalars, count, REDUCE_SUM);
}

static void reduce_norm(Device *device, const double *square, double *norm) {
    double sum = *square;
    reduce(device, &sum, 1);
    *norm = sqrt(sum);
}

static void stamp(Device *device, Account account) {
    Cpu *cpu = (Cpu *)device;
    const double now = clock_seconds();
    cpu->seconds[account] += now - cpu->last_stamp;
    cpu->last_stamp = now;
}

static void take_times(Device *device, double host_seconds[ACCOUNTS]) {
    Cpu *cpu = (Cpu *)device;
    memcpy(host_seconds, cpu->seconds, sizeof cpu->seconds);
    memset(cpu->seconds, 0, sizeof cpu->seconds);
}

/* A call costs the host no more than a replay would. */
static Recording *record(Device *device, void (*steps)(void *context), void *context) {
    (void)device, (void)steps, (void)context;
    return NULL;
}

static Backend *create_backend(Device *device, Problem *problem, const Method *method) {
    const Storage storage = KERNEL_SET[method->kernels].storage;
    if (storage == STORAGE_CSR) return reference_create(problem, SWEEP_SEQUENTIAL);
    if (storage == STORAGE_NONE) return cpu_stencil_create((Cpu *)device, problem);
    return cpu_sparse_create((Cpu *)device, problem, method);
}

static void destroy(Device *device) {
    Cpu *cpu = (Cpu *)device;
    memory_release(cpu->partial);
    memory_release(cpu->progress);
    memory_release(cpu);
}

static const DeviceOps OPS = {
    .allocate = allocate,
    .release = release,
    .write = copy,
    .read = copy,
    .finish = finish,
    .zero = cpu_zero,
    .dot = cpu_dot,
    .subtract = cpu_subtract,
    .advance = cpu_advance,
    .transfer = cpu_transfer,
    .renumber = renumber,
    .reduce = reduce,
    .reduce_norm = reduce_norm,
    .mailbox_open = cpu_mailbox_open,
    .mailbox_close = cpu_mailbox_close,
    .send = cpu_send,
    .receive = cpu_receive,
    .stamp = stamp,
    .take_times = take_times,
    .record = record,
    .generate = cpu_generate,
    .create_backend = create_backend,
    .footprint = cpu_footprint,
    .measure_bandwidth = cpu_measure_bandwidth,
    .destroy = destroy,
};

const char *cpu_instruction_set(int index) {
    const InstructionSet *set = instruction_set_at(index);
    return set ? set->name : NULL;
}

static const InstructionSet *find_instruction_set(const char *name, Refusal *refusal) {
    char names[256] = "auto";
    const InstructionSet *set = NULL;
    for (int index = 0; (set = instruction_set_at(index)); index++) {
        if (strcmp(name, "auto") == 0 || strcmp(name, set->name) == 0) return set;
        snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", set->name);
    }
    refuse(refusal, "This processor cannot run the instruction set \"%s\". Choose one of: %s.",
           name, names);
    return NULL;
}

Device *cpu_create(const char *instruction_set, Refusal *refusal) {
    const InstructionSet *set = find_instruction_set(instruction_set, refusal);
    if (!set) return NULL;
    Cpu *cpu = memory_allocate(1, sizeof *cpu);
    *cpu = (Cpu){.base = {.ops = &OPS, .name = "CPU"},
                 .set = set,
                 .may_try_gather = strcmp(instruction_set, "auto") == 0,
                 .can_bypass_cache = processor_can_bypass_cache(),
                 .threads = threads_count(),
                 .partial = memory_allocate(threads_count(), sizeof(PartialSum)),
                 .progress = memory_allocate(threads_count(), sizeof(Progress)),
                 .last_stamp = clock_seconds()};
    snprintf(cpu->base.instruction_set, sizeof cpu->base.instruction_set, "%s", set->name);
    return &cpu->base;
}
