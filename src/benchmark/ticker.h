/* The screen's lines for the phases.
 *
 * Lines are only ever added, never redrawn: Open MPI gives a rank a terminal even when its own
 * output goes to a file, so a rank cannot tell a person from a batch log. */
#pragma once

#include "benchmark/rating.h"

#include <stdio.h>

/* The caller sets `screen`, which may be NULL, and zeroes the rest. */
typedef struct {
    FILE *screen;
    int phase;
    double phase_start;
    bool line_is_open;  /* The phase's name stands alone on the last line. */
    double last_update; /* In seconds of timed sets. */
} Ticker;

/* `expected_seconds` is 0 if there is no telling. */
void ticker_begin(Ticker *ticker, const char *name, double expected_seconds);
/* Gives the phase's time, and what it found. */
void ticker_end(Ticker *ticker, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ticker_skip(Ticker *ticker, const char *name, const char *reason);

/* Now and then, gives the time left and the rating so far. */
void ticker_after_set(Ticker *ticker, const Effort *effort, double goal_seconds);
