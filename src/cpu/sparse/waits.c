#include "cpu/sparse/waits.h"

#include "base/memory.h"

WaitFinder waits_start(Portion *portion, int threads) {
    portion->wait = memory_allocate(0, sizeof(Wait));
    return (WaitFinder){portion, memory_allocate(threads, sizeof(int[STEPS])),
                        .peers = memory_allocate(threads, sizeof(int))};
}

static void need(int *count, int task) {
    if (task >= *count) *count = task + 1;
}

/* The structure is symmetric, so these waits also keep a value from being overwritten before its
 * last reader is done. */
void waits_note(WaitFinder *finder, const SegmentPlan *own, const SegmentPlan *other) {
    int *needed = finder->needed[other->thread];
    if (!needed[STEP_RESIDUAL]) finder->peers[finder->peer_count++] = other->thread;
    if (other->stage < own->stage)
        need(&needed[STEP_FORWARD], other->task[STEP_FORWARD]);
    else
        need(&needed[STEP_BACKWARD], other->task[STEP_BACKWARD]);
    need(&needed[STEP_RESIDUAL], other->task[STEP_BACKWARD]);
}

static void add_waits(WaitFinder *finder, Task *task) {
    Portion *portion = finder->portion;
    task->first_wait = finder->waits;
    for (int peer = 0; peer < finder->peer_count; peer++) {
        const int thread = finder->peers[peer], count = finder->needed[thread][task->step];
        if (!count) continue;
        const size_t used = finder->waits * sizeof(Wait);
        if (used == memory_bytes(portion->wait))
            portion->wait = memory_resize(portion->wait, 2 * used + sizeof(Wait));
        portion->wait[finder->waits++] = (Wait){thread, count};
    }
    task->waits = finder->waits - task->first_wait;
}

void waits_close_segment(WaitFinder *finder, const SegmentPlan *own) {
    Task *task = finder->portion->task;
    Task *forward = &task[own->task[STEP_FORWARD]], *backward = &task[own->task[STEP_BACKWARD]];
    for (Step step = 0; step < STEPS; step++)
        if (own->task[step] != NEVER) add_waits(finder, &task[own->task[step]]);
    /* Later neighbours wait for its forward step, and any neighbour's residual for its backward. */
    forward->is_awaited = backward->waits > 0;
    backward->is_awaited = finder->peer_count > 0;
    for (; finder->peer_count > 0; finder->peer_count--)
        for (Step step = 0; step < STEPS; step++)
            finder->needed[finder->peers[finder->peer_count - 1]][step] = 0;
}

void waits_finish(WaitFinder *finder) {
    memory_release(finder->needed);
    memory_release(finder->peers);
}
