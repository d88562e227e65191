#include "benchmark/signals.h"

#include "machine/ranks.h"

#include <signal.h>
#include <stdatomic.h>

/* Atomic, since any thread may take the signal. */
static atomic_bool stop_requested;

static void request_stop(int number) {
    (void)number;
    stop_requested = true;
}

void signals_install(void) {
    const struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigaction(SIGUSR1, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool signals_ask_to_stop(void) {
    return ranks_total(stop_requested) > 0;
}
