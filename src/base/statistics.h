/* Summaries of measurements that a few wild values cannot sway. */
#pragma once

#include <stdint.h>

/* The value with this fraction of the others below it, rounded down; 0 if there are none. */
double quantile_of(const double *values, int64_t count, double fraction);

/* Of an even count, the lower of the middle two. */
double median_of(const double *values, int64_t count);

/* The standard deviation that the median distance from the median implies. */
double scatter_of(const double *values, int64_t count);
