/* Whether the timed sets kept their speed. */
#pragma once

#include "benchmark/result.h"

typedef struct {
    bool is_known; /* There were enough sets to tell. */
    double drift;  /* How much longer the last third's sets took than the first's, as a fraction. */
    bool has_drifted; /* By more than noise. */
    double usual_seconds, longest_seconds;
    double outlier_seconds; /* A set that takes longer is an outlier. */
    int64_t outliers;
} Trend;

Trend trend_of(const Set *sets, int64_t count);
