/* Says when no set has ended for many times the usual. It has a thread of its own, which only
 * sleeps, since a rank that waits for a stalled one is stuck inside MPI. */
#pragma once

#include <stdio.h>

typedef struct Watchdog Watchdog;

/* Returns NULL, which the calls below accept, if `stream` is NULL or no thread can be started. */
Watchdog *watchdog_create(FILE *stream, double usual_seconds);
void watchdog_destroy(Watchdog *watchdog);

/* A set has ended. */
void watchdog_reset(Watchdog *watchdog, double usual_seconds);
