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
        need(&needed[STEP_FORWARD], other->task[LEAD]);
    else
        need(&needed[STEP_BACKWARD], other->task[TRAIL]);
    need(&needed[STEP_RESIDUAL], other->task[TRAIL]);
}

static void add_waits(WaitFinder *finder, Task *task, Step step) {
    Portion *portion = finder->portion;
    task->first_wait = finder->waits;
    for (int peer = 0; peer < finder->peer_count; peer++) {
        const int thread = finder->peers[peer], count = finder->needed[thread][step];
        if (!count) continue;
        const size_t used = finder->waits * sizeof(Wait);
        if (used == memory_bytes(portion->wait))
            portion->wait = memory_resize(portion->wait, 2 * used + sizeof(Wait));
        portion->wait[finder->waits++] =
            (Wait){thread * QUEUES + (step == STEP_FORWARD ? LEAD : TRAIL), count};
    }
    task->waits = finder->waits - task->first_wait;
}

void waits_close_segment(WaitFinder *finder, const SegmentPlan *own) {
    Task *const *queue = finder->portion->task;
    Task *forward = &queue[LEAD][own->task[LEAD]], *backward = &queue[TRAIL][own->task[TRAIL]];
    add_waits(finder, forward, STEP_FORWARD);
    add_waits(finder, backward, STEP_BACKWARD);
    if (own->residual != NEVER) add_waits(finder, &queue[TRAIL][own->residual], STEP_RESIDUAL);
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
