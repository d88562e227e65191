#include "cpu/sparse/injection.h"

#include "base/memory.h"

typedef struct {
    Injection injection;
    const Schedule *fine;
    const Row *coarse_position, *injected;
    Row *mark;   /* For each fine position, its coarse position plus 1, or else 0. */
    Row *marked; /* For each thread, the marks in its share. */
} Lister;

static void mark_share(void *context, Team team) {
    const Lister *lister = context;
    const Range share = team_share(team, lister->injection.count);
    for (int64_t row = share.begin; row < share.end; row++)
        lister->mark[lister->fine->position[lister->injected[row]]] =
            lister->coarse_position[row] + 1;
}

static void count_share(void *context, Team team) {
    const Lister *lister = context;
    const Range share = team_share(team, lister->fine->length);
    Row count = 0;
    for (int64_t position = share.begin; position < share.end; position++)
        count += lister->mark[position] != 0;
    lister->marked[team.self] = count;
}

static void list_share(void *context, Team team) {
    const Lister *lister = context;
    const Range share = team_share(team, lister->fine->length);
    Row next = 0;
    for (int thread = 0; thread < team.self; thread++) next += lister->marked[thread];
    for (Row position = (Row)share.begin; position < share.end; position++) {
        if (!lister->mark[position]) continue;
        lister->injection.fine[next] = position;
        lister->injection.coarse[next++] = lister->mark[position] - 1;
    }
}

Injection injection_create(Cpu *cpu, const Schedule *fine, const Row *coarse_position,
                           const Row *injected, Row coarse_rows) {
    Device *device = &cpu->base;
    Lister lister = {{coarse_rows, device->ops->allocate(device, coarse_rows, sizeof(Row)),
                      device->ops->allocate(device, coarse_rows, sizeof(Row))},
                     fine,
                     coarse_position,
                     injected,
                     memory_allocate(fine->length, sizeof(Row)),
                     memory_allocate(cpu->threads, sizeof(Row))};
    threads_run(mark_share, &lister);
    threads_run(count_share, &lister);
    threads_run(list_share, &lister);
    memory_release(lister.mark);
    memory_release(lister.marked);
    return lister.injection;
}
