/* Yielding costs nothing on a core of one's own, and passes a shared one straight to the awaited
 * thread. But a busy stranger keeps the core for its whole time slice, at every wait. A nap gets it
 * back within some tens of microseconds, so a thread that has lost a slice naps for a while.
 * Where the slice went to its own team, napping would only slow them all. */
#include "machine/progress.h"

#include "base/clock.h"
#include "machine/threads.h"

#include <sched.h>
#include <time.h>

/* Shorter than any scheduler's time slice. */
static const double LOST_SLICE_SECONDS = 5e-4;
/* More lose fewer slices on a busy machine; fewer recover sooner from a passing disturbance. */
enum { NAPS_PER_LOST_SLICE = 200 };

void progress_rest(void) {
    static _Thread_local int naps_left;
    if (naps_left > 0) {
        naps_left--;
        nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
        return;
    }
    const double start = clock_seconds();
    sched_yield();
    if (clock_seconds() - start > LOST_SLICE_SECONDS && !threads_outnumber_cpus())
        naps_left = NAPS_PER_LOST_SLICE;
}
