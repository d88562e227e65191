#pragma once

/* Seconds since an arbitrary start, from a clock that never steps. */
double clock_seconds(void);
