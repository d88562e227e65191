#include "base/statistics.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For a normal distribution. */
static const double DEVIATIONS_PER_MEDIAN_DISTANCE = 1.4826;

static int compare(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile_of(const double *values, int64_t count, double fraction) {
    if (count == 0) return 0.0;
    double *sorted = memory_allocate((size_t)count, sizeof *sorted);
    memcpy(sorted, values, (size_t)count * sizeof *sorted);
    qsort(sorted, (size_t)count, sizeof *sorted, compare);
    const double quantile = sorted[(int64_t)(fraction * (double)(count - 1))];
    memory_release(sorted);
    return quantile;
}

double median_of(const double *values, int64_t count) {
    return quantile_of(values, count, 0.5);
}

double scatter_of(const double *values, int64_t count) {
    const double median = median_of(values, count);
    double *distance = memory_allocate((size_t)count, sizeof *distance);
    for (int64_t at = 0; at < count; at++) distance[at] = fabs(values[at] - median);
    const double scatter = DEVIATIONS_PER_MEDIAN_DISTANCE * median_of(distance, count);
    memory_release(distance);
    return scatter;
}
