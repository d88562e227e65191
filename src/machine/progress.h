/* How a thread waits for just the threads that it depends on: each publishes a rising count. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* Two cache lines, since processors fetch them in pairs. */
    PROGRESS_BYTES = 128,
    /* Polls before a waiting thread offers its core. More make short waits cheaper; fewer help when
     * threads outnumber cores. */
    POLLS_BEFORE_REST = 100,
};

typedef struct {
    _Atomic int64_t count;
    char padding[PROGRESS_BYTES - sizeof(int64_t)];
} Progress;

/* Lets another thread have this one's core for a moment. */
void progress_rest(void);

/* Call once for each failed poll, with a counter that starts at 0. Polls back to back would delay
 * the store that they wait for. */
static inline void progress_pause(int *polls) {
    if (*polls == POLLS_BEFORE_REST) {
        progress_rest();
        return;
    }
    ++*polls;
#if defined(__x86_64__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static inline void progress_publish(Progress *progress, int64_t count) {
    atomic_store_explicit(&progress->count, count, memory_order_release);
}

/* If so, all that the owner wrote before it published `count` is visible. */
static inline bool progress_has(Progress *progress, int64_t count) {
    return atomic_load_explicit(&progress->count, memory_order_acquire) >= count;
}

static inline void progress_await(Progress *progress, int64_t count) {
    int polls = 0;
    while (!progress_has(progress, count)) progress_pause(&polls);
}

/* Only while no thread uses them. */
static inline void progress_reset(Progress *progress, int threads) {
    for (int thread = 0; thread < threads; thread++) progress_publish(&progress[thread], 0);
}
