/* Whether a valid run may go on the list: long enough, and on enough data. */
#pragma once

#include "benchmark/job.h"

enum { OFFICIAL_SECONDS = 1800, OFFICIAL_PERCENT = 25 };

typedef struct {
    char text[400]; /* "yes" or "no", then what to change or to bear in mind. */
    bool is_official;
} Standing;

/* For timed sets of this length on this many bytes, planned or measured. */
Standing official_standing(const Job *job, double seconds, double live_bytes);
