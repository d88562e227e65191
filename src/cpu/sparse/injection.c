#include "cpu/sparse/injection.h"

#include "base/memory.h"

typedef struct {
    Injection injection;
    const Schedule *fine;
    const Row *coarse_position, *injected;
    Row *mark;   /* For each fine position, its coarse position plus 1, or else 0. */
    Row *marked; /* For each thread, the marks in its share. */
} Job;

static void mark_share(void *context, Team team) {
    const Job *job = context;
    const Range share = team_share(team, job->injection.count);
    for (int64_t row = share.begin; row < share.end; row++)
        job->mark[job->fine->position[job->injected[row]]] = job->coarse_position[row] + 1;
}

static void count_share(void *context, Team team) {
    const Job *job = context;
    const Range share = team_share(team, job->fine->length);
    Row count = 0;
    for (int64_t position = share.begin; position < share.end; position++)
        count += job->mark[position] != 0;
    job->marked[team.self] = count;
}

static void list_share(void *context, Team team) {
    const Job *job = context;
    const Range share = team_share(team, job->fine->length);
    Row next = 0;
    for (int thread = 0; thread < team.self; thread++) next += job->marked[thread];
    for (Row position = (Row)share.begin; position < share.end; position++) {
        if (!job->mark[position]) continue;
        job->injection.fine[next] = position;
        job->injection.coarse[next++] = job->mark[position] - 1;
    }
}

Injection injection_create(Cpu *cpu, const Schedule *fine, const Row *coarse_position,
                           const Row *injected, Row coarse_rows) {
    Device *device = &cpu->base;
    Job job = {{coarse_rows, device->ops->allocate(device, coarse_rows, sizeof(Row)),
                device->ops->allocate(device, coarse_rows, sizeof(Row))},
               fine,
               coarse_position,
               injected,
               memory_allocate(fine->length, sizeof(Row)),
               memory_allocate(cpu->threads, sizeof(Row))};
    threads_run(mark_share, &job);
    threads_run(count_share, &job);
    threads_run(list_share, &job);
    memory_release(job.mark);
    memory_release(job.marked);
    return job.injection;
}
