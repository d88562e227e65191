#include "cpu/sparse/tasks.h"

#include "base/memory.h"

/* Slices in a task. Shorter tasks let neighbouring threads drift further apart before one has to
 * wait; each costs a store that other cores must fetch. */
enum { TASK_SLICES = 16 };

static Row slices_in(const Piece *piece) {
    return piece->bundles * piece->depth;
}

Ownership ownership_create(const Schedule *schedule) {
    const Ownership ownership = {schedule->threads,
                                 memory_allocate((size_t)schedule->threads + 1, sizeof(Row)),
                                 memory_allocate(schedule->length / SLICE, sizeof(int))};
    const Piece *piece = schedule->piece;
    for (int thread = 0; thread < schedule->threads; thread++) {
        ownership.first_slice[thread] = piece->first_slice;
        for (int stage = 0; stage < schedule->stages; stage++, piece++)
            for (Row slice = 0; slice < slices_in(piece); slice++)
                ownership.stage[piece->first_slice + slice] = stage;
    }
    ownership.first_slice[schedule->threads] = schedule->length / SLICE;
    return ownership;
}

void ownership_destroy(Ownership *ownership) {
    memory_release(ownership->first_slice);
    memory_release(ownership->stage);
}

TaskPlanner planner_create(const Ownership *ownership, const Schedule *schedule, int thread,
                           Share *share) {
    const Piece *piece = &schedule->piece[(size_t)thread * schedule->stages];
    share->first_slice = ownership->first_slice[thread];
    share->slices = ownership->first_slice[thread + 1] - share->first_slice;
    share->task = memory_allocate(share->slices / TASK_SLICES + schedule->stages, sizeof(Task));
    share->wait = memory_allocate(0, sizeof(Wait));
    for (int stage = 0; stage < schedule->stages; stage++)
        for (Row left = slices_in(&piece[stage]); left > 0; left -= TASK_SLICES)
            share->task[share->tasks++].slices = left < TASK_SLICES ? left : TASK_SLICES;
    const int threads = ownership->threads;
    return (TaskPlanner){
        .ownership = ownership,
        .share = share,
        .needed = {memory_allocate(threads, sizeof(Row)), memory_allocate(threads, sizeof(Row))},
        .peers = memory_allocate(threads, sizeof(int))};
}

/* The structure is symmetric, so these waits also keep a value from being overwritten before its
 * last reader is done. */
Direction planner_depend(TaskPlanner *planner, Row own_slice, Row other_slice) {
    const Ownership *ownership = planner->ownership;
    const Row *first = ownership->first_slice;
    int owner = planner->last_owner;
    if (other_slice < first[owner] || other_slice >= first[owner + 1])
        owner = planner->last_owner = count_below(first, ownership->threads, other_slice + 1) - 1;
    if (!planner->needed[FORWARD][owner] && !planner->needed[BACKWARD][owner])
        planner->peers[planner->peer_count++] = owner;

    const Direction direction =
        ownership->stage[other_slice] < ownership->stage[own_slice] ? FORWARD : BACKWARD;
    const Row before = other_slice - first[owner], slices = first[owner + 1] - first[owner];
    const Row count = direction == FORWARD ? before + 1 : 2 * slices - before;
    if (count > planner->needed[direction][owner]) planner->needed[direction][owner] = count;
    return direction;
}

static void add_wait(TaskPlanner *planner, Wait wait) {
    Share *share = planner->share;
    const size_t used = planner->waits * sizeof(Wait);
    if (used == memory_bytes(share->wait))
        share->wait = memory_resize(share->wait, 2 * used + sizeof(Wait));
    share->wait[planner->waits++] = wait;
}

void planner_close_task(TaskPlanner *planner, Task *task) {
    for (Direction direction = FORWARD; direction <= BACKWARD; direction++) {
        task->first_wait[direction] = planner->waits;
        for (int peer = 0; peer < planner->peer_count; peer++) {
            const int thread = planner->peers[peer];
            Row *needed = &planner->needed[direction][thread];
            if (*needed) add_wait(planner, (Wait){thread, *needed});
            *needed = 0;
        }
        task->waits[direction] = planner->waits - task->first_wait[direction];
    }
    planner->peer_count = 0;
}

void planner_destroy(TaskPlanner *planner) {
    memory_release(planner->needed[FORWARD]);
    memory_release(planner->needed[BACKWARD]);
    memory_release(planner->peers);
}
