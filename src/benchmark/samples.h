/* Repeated ratings of one configuration, and whether it leads another by more than noise. */
#pragma once

#include <stdbool.h>

/* Fewer rounds would be quicker, but chance would then let one of twenty equals win too often. */
enum { SAMPLE_ROUNDS = 5 };

typedef struct {
    int count;
    double gflops[SAMPLE_ROUNDS];
} Samples;

double samples_median(const Samples *samples);
/* From the lowest to the highest, as a fraction of the median. */
double samples_spread(const Samples *samples);
/* Of the medians, as a fraction. */
double samples_lead(const Samples *challenger, const Samples *holder);

/* Whether all rounds are done, and the lead exceeds both spreads. */
bool samples_win(const Samples *challenger, const Samples *holder);
/* Whether further rounds would be wasted on the challenger. */
bool samples_trail(const Samples *challenger, const Samples *holder);
