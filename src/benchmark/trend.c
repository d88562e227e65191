#include "benchmark/trend.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

enum { FEWEST_SETS = 6 };

/* Smaller changes are common on sound machines. */
static const double LEAST_DRIFT = 0.05, LEAST_OUTLIER = 0.25, LEAST_OUTLIER_SECONDS = 0.05;
static const double DRIFT_DEVIATIONS = 2.0, OUTLIER_DEVIATIONS = 6.0;

/* From one set to the next. That is near the noise's standard deviation, and a drift leaves it so.
 */
static double usual_step(const double *seconds, int64_t count) {
    double *step = memory_allocate((size_t)count, sizeof *step);
    for (int64_t set = 1; set < count; set++) step[set - 1] = fabs(seconds[set] - seconds[set - 1]);
    const double usual = median_of(step, count - 1);
    memory_release(step);
    return usual;
}

static void find_drift(Trend *trend, const double *seconds, int64_t count) {
    const int64_t third = count / 3;
    const double *last = seconds + count - third;
    const double early = median_of(seconds, third), late = median_of(last, third);
    const double noise = usual_step(seconds, count);
    trend->drift = late / early - 1.0;
    trend->has_drifted = fabs(late - early) > fmax(LEAST_DRIFT * early, DRIFT_DEVIATIONS * noise);
}

Trend trend_of(const Set *sets, int64_t count) {
    Trend trend = {.is_known = count >= FEWEST_SETS, .outlier_seconds = INFINITY};
    if (!trend.is_known) return trend;
    double *seconds = memory_allocate((size_t)count, sizeof *seconds);
    for (int64_t set = 0; set < count; set++) seconds[set] = sets[set].seconds;
    find_drift(&trend, seconds, count);

    const double usual = median_of(seconds, count);
    const double least = fmax(LEAST_OUTLIER * usual, LEAST_OUTLIER_SECONDS);
    trend.usual_seconds = usual;
    trend.outlier_seconds = usual + fmax(least, OUTLIER_DEVIATIONS * scatter_of(seconds, count));
    for (int64_t set = 0; set < count; set++) {
        trend.outliers += seconds[set] > trend.outlier_seconds;
        trend.longest_seconds = fmax(trend.longest_seconds, seconds[set]);
    }
    memory_release(seconds);
    return trend;
}
