/* What is amiss on any of the job's nodes, and how they differ. */
#pragma once

#include "benchmark/budget.h"

enum { MOST_WARNINGS = 12 };

typedef struct {
    int count;
    char text[MOST_WARNINGS][1024]; /* One line each. */
} Warnings;

/* Collective, and the same on every rank. `advice` is for this rank's node. */
void warnings_gather(Warnings *warnings, const Budget *budget, const Advice *advice);
