/* Short ratings of one configuration, for --tune. All of it is collective, and every rank comes to
 * the same figures. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/samples.h"

typedef enum {
    TRIAL_NEW,
    TRIAL_SOUND,
    TRIAL_FAILED,    /* One of HPCG's checks. */
    TRIAL_TOO_LARGE, /* For the memory. */
    TRIAL_REPEAT,    /* It comes to the same schedules as an earlier trial. */
} TrialState;

typedef struct {
    Config config;
    TrialState state;
    double tolerance; /* The box's reference residual; 0 until that solve has run. */
    int iterations;
    bool uses_blocks;
    Samples samples;
} Trial;

/* Digests of the schedules that have been tried. */
enum { MOST_TRIALS = 32 };
typedef struct {
    int count;
    int64_t digest[MOST_TRIALS];
} TrialRecord;

/* Sets the problem up and adds a sample, if the trial is sound. A new one is first examined. */
void trial_sample(Trial *trial, const Job *job, TrialRecord *record);
