#pragma once

/* Seconds since an arbitrary start, from a clock that never steps. */
double clock_seconds(void);

/* Seconds since 1970 in UTC, to match against other logs. This clock may step. */
double clock_utc(void);
