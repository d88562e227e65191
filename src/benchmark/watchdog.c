#include "benchmark/watchdog.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* Less patience would take a busy moment for a stall. */
static const double PATIENCE_IN_SETS = 10.0, LEAST_PATIENCE_SECONDS = 3.0;

struct Watchdog {
    pthread_t thread;
    pthread_mutex_t lock; /* For all that follows. */
    pthread_cond_t dismissal;
    bool is_dismissed;
    FILE *stream;
    double usual_seconds, last_end;
    double patience; /* It doubles with each warning, which keeps a hung job's log short. */
};

/* Wakes each second, so that the sets never have to wake it. */
static void *watch(void *context) {
    Watchdog *watchdog = context;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->is_dismissed) {
        const double waited = clock_seconds() - watchdog->last_end;
        if (waited >= watchdog->patience) {
            say(watchdog->stream,
                "xhpcg: No set has ended for %s, where one usually takes %s. A node or a link may "
                "have stalled.\n",
                words_for_seconds(waited).text, words_for_seconds(watchdog->usual_seconds).text);
            watchdog->patience = 2 * waited;
        }
        struct timespec deadline;
        timespec_get(&deadline, TIME_UTC);
        deadline.tv_sec++;
        pthread_cond_timedwait(&watchdog->dismissal, &watchdog->lock, &deadline);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

Watchdog *watchdog_create(FILE *stream, double usual_seconds) {
    if (!stream) return NULL;
    Watchdog *watchdog = memory_allocate(1, sizeof *watchdog);
    *watchdog = (Watchdog){
        .lock = PTHREAD_MUTEX_INITIALIZER, .dismissal = PTHREAD_COND_INITIALIZER, .stream = stream};
    watchdog_reset(watchdog, usual_seconds);
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0) return watchdog;
    memory_release(watchdog);
    return NULL;
}

void watchdog_destroy(Watchdog *watchdog) {
    if (!watchdog) return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->is_dismissed = true;
    pthread_cond_signal(&watchdog->dismissal);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    memory_release(watchdog);
}

void watchdog_reset(Watchdog *watchdog, double usual_seconds) {
    if (!watchdog) return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->usual_seconds = usual_seconds;
    watchdog->last_end = clock_seconds();
    watchdog->patience = fmax(PATIENCE_IN_SETS * usual_seconds, LEAST_PATIENCE_SECONDS);
    pthread_mutex_unlock(&watchdog->lock);
}
