#include "report/progress.h"

#include "machine/clock.h"
#include "report/text.h"

#include <math.h>
#include <stdarg.h>

enum { PHASES = 8, NAME_WIDTH = 18, NAME_END = NAME_WIDTH + 6 };

/* A shorter wait needs no forecast. */
static const double NOTICEABLE_SECONDS = 5.0;
/* The sets get ten updates, or one a minute if that is more: a sign of life, and a short log. */
static const double UPDATES = 10.0, LONGEST_SILENCE = 60.0;

static void close_line(Progress *progress) {
    if (progress->line_is_open) say(progress->screen, "\n");
    progress->line_is_open = false;
}

void progress_begin(Progress *progress, const char *name, double expected_seconds) {
    say(progress->screen, "  %d/%d %-*s", ++progress->phase, PHASES, NAME_WIDTH, name);
    progress->phase_start = clock_seconds();
    progress->line_is_open = true;
    if (expected_seconds < NOTICEABLE_SECONDS) return;
    say(progress->screen, "  about %s to go", words_for_seconds(expected_seconds).text);
    close_line(progress);
}

void progress_end(Progress *progress, const char *format, ...) {
    char finding[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    say(progress->screen, "%*s%12s   %s\n", progress->line_is_open ? 0 : NAME_END, "",
        words_for_seconds(clock_seconds() - progress->phase_start).text, finding);
    progress->line_is_open = false;
}

void progress_after_set(Progress *progress, const Effort *effort, double goal_seconds) {
    const double spent = effort->timed_seconds;
    const double interval = fmax(NOTICEABLE_SECONDS, fmin(goal_seconds / UPDATES, LONGEST_SILENCE));
    if (spent - progress->last_update < interval) return;
    progress->last_update = spent;
    close_line(progress);
    const double set_seconds = spent / (double)effort->sets;
    const double left = ceil((goal_seconds - spent) / set_seconds) * set_seconds;
    say(progress->screen, "%*s%11.0f%%   %s left, %.2f GFLOP/s so far\n", NAME_END, "",
        100.0 * spent / (spent + left), words_for_seconds(left).text, rating_of(effort).gflops);
}
