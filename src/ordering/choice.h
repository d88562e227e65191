/* A model of a sweep's time, and `auto`'s choice by it. */
#pragma once

#include "ordering/staging.h"

/* The share of its workers' time that a sweep spends on real rows. The critical path is, for each
 * stage, its largest piece and one wait; so imbalance, padding and waiting all count against it.
 * Reads only the stages' widths and depths. */
double sweep_efficiency(const Staging *staging, Row rows, ScheduleRequest request);

/* Whether `auto` takes `level`, given that smoother's staging. */
bool keeps_natural_order(const Staging *levels, Row rows, ScheduleRequest request);

/* The staging that the request names or, for `auto`, the one that should earn the best rating. */
Staging choose_staging(const Matrix *graph, ScheduleRequest request);
