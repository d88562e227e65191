#include "benchmark/samples.h"

#include "base/statistics.h"

#include <math.h>

/* A smaller gain is not worth an odd setting. */
static const double LEAST_LEAD = 0.01;

/* One bad round may be an interruption. */
enum { FEWEST_ROUNDS = 2 };

static double lowest(const Samples *samples) {
    return quantile_of(samples->gflops, samples->count, 0.0);
}

static double highest(const Samples *samples) {
    return quantile_of(samples->gflops, samples->count, 1.0);
}

double samples_median(const Samples *samples) {
    return median_of(samples->gflops, samples->count);
}

double samples_spread(const Samples *samples) {
    return (highest(samples) - lowest(samples)) / samples_median(samples);
}

double samples_lead(const Samples *challenger, const Samples *holder) {
    return samples_median(challenger) / samples_median(holder) - 1.0;
}

bool samples_win(const Samples *challenger, const Samples *holder) {
    if (challenger->count < SAMPLE_ROUNDS) return false;
    const double noise = fmax(samples_spread(challenger), samples_spread(holder));
    return samples_lead(challenger, holder) > fmax(LEAST_LEAD, noise);
}

bool samples_trail(const Samples *challenger, const Samples *holder) {
    return challenger->count >= FEWEST_ROUNDS && highest(challenger) < lowest(holder);
}
