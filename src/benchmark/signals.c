#include "benchmark/signals.h"

#include "base/clock.h"
#include "machine/ranks.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* With the real-time signals, all that end a process and are no fault of its own. */
#define NAMED(signal)                                                                              \
    { signal, #signal }
static const struct {
    int number;
    const char *name;
} ENDING[] = {NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT),  NAMED(SIGTERM), NAMED(SIGUSR1),
              NAMED(SIGUSR2), NAMED(SIGALRM), NAMED(SIGXCPU),  NAMED(SIGPROF), NAMED(SIGVTALRM),
              NAMED(SIGIO),   NAMED(SIGPWR),  NAMED(SIGSTKFLT)};
enum { ENDINGS = sizeof ENDING / sizeof *ENDING };

/* `timeout` signals its child and then its process group. A repeat this soon is the same request.
 */
enum { ECHO_MILLISECONDS = 100 };

/* Atomic, since any thread may take a signal. */
static atomic_int stopping_signal;
static atomic_llong first_millisecond;

/* Someone who presses Ctrl-C expects an answer. */
static void answer_terminal(int number, const siginfo_t *cause) {
    static const char answer[] =
        "\nxhpcg: Ending after the current set. Press Ctrl-C again to end now.\n";
    if (number != SIGINT || cause->si_code != SI_KERNEL) return;
    const ssize_t written = write(STDERR_FILENO, answer, sizeof answer - 1);
    (void)written;
}

static void request_stop(int number, siginfo_t *cause, void *context) {
    (void)context;
    const long long now = (long long)(1e3 * clock_seconds());
    long long first = 0;
    if (atomic_compare_exchange_strong(&first_millisecond, &first, now)) {
        stopping_signal = number;
        answer_terminal(number, cause);
        return;
    }
    /* The kernel repeats SIGXCPU every second until the hard limit. */
    if (now - first < ECHO_MILLISECONDS || number == SIGXCPU) return;
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_if_fatal(int number) {
    const struct sigaction stop = {.sa_sigaction = request_stop,
                                   .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction current;
    if (sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
        sigaction(number, &stop, NULL);
}

void signals_install(void) {
    for (int entry = 0; entry < ENDINGS; entry++) catch_if_fatal(ENDING[entry].number);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) catch_if_fatal(number);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int signals_ask_to_stop(void) {
    double number = stopping_signal;
    ranks_reduce(&number, 1, REDUCE_MAX);
    return (int)number;
}

Words signal_name(int number) {
    Words words = {{0}};
    snprintf(words.text, sizeof words.text, "SIGRTMIN+%d", number - SIGRTMIN);
    for (int entry = 0; entry < ENDINGS; entry++)
        if (ENDING[entry].number == number)
            snprintf(words.text, sizeof words.text, "%s", ENDING[entry].name);
    return words;
}
