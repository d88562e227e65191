#include "benchmark/ticker.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <stdarg.h>

enum { PHASES = 8, NAME_WIDTH = 18, NAME_END = NAME_WIDTH + 6 };

/* A shorter wait needs no forecast. */
static const double NOTICEABLE_SECONDS = 5.0;
/* The sets get ten updates, or one a minute if that is more: a sign of life, and a short log. */
static const double UPDATES = 10.0, LONGEST_SILENCE = 60.0;

static void close_line(Ticker *ticker) {
    if (ticker->line_is_open) say(ticker->screen, "\n");
    ticker->line_is_open = false;
}

void ticker_begin(Ticker *ticker, const char *name, double expected_seconds) {
    say(ticker->screen, "  %d/%d %-*s", ++ticker->phase, PHASES, NAME_WIDTH, name);
    ticker->phase_start = clock_seconds();
    ticker->line_is_open = true;
    if (expected_seconds < NOTICEABLE_SECONDS) return;
    say(ticker->screen, "  about %s to go", words_for_seconds(expected_seconds).text);
    close_line(ticker);
}

void ticker_end(Ticker *ticker, const char *format, ...) {
    char finding[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    say(ticker->screen, "%*s%12s   %s\n", ticker->line_is_open ? 0 : NAME_END, "",
        words_for_seconds(clock_seconds() - ticker->phase_start).text, finding);
    ticker->line_is_open = false;
}

void ticker_skip(Ticker *ticker, const char *name, const char *reason) {
    ticker_begin(ticker, name, 0.0);
    ticker_end(ticker, "skipped: %s", reason);
}

void ticker_after_set(Ticker *ticker, const Effort *effort, double goal_seconds) {
    const double spent = effort->timed_seconds;
    const double interval = fmax(NOTICEABLE_SECONDS, fmin(goal_seconds / UPDATES, LONGEST_SILENCE));
    if (spent - ticker->last_update < interval) return;
    ticker->last_update = spent;
    close_line(ticker);
    const double set_seconds = spent / (double)effort->sets;
    const double left = ceil((goal_seconds - spent) / set_seconds) * set_seconds;
    say(ticker->screen, "%*s%11.0f%%   %s left, %.2f GFLOP/s so far\n", NAME_END, "",
        100.0 * spent / (spent + left), words_for_seconds(left).text, rating_of(effort).gflops);
}
