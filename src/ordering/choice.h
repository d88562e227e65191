/* `auto`: a model of what each order costs in bytes, waits and iterations. It uses constants, not
 * timings, so a job makes the same choice every time. */
#pragma once

#include "ordering/stagewise.h"

/* What the model knows of a level. */
typedef struct {
    double rows, entries_per_row, chain_rows;
} GraphSummary;

/* The share of its workers' time that a sweep stage by stage spends on real rows. The critical path
 * is, for each stage, its largest piece and one wait; so imbalance, padding and waiting all count
 * against it. */
double sweep_efficiency(const StageSizes *sizes, double rows, ScheduleRequest request);

/* The sweep_efficiency() that `level` must reach to rate higher than `color`; perhaps above 1. */
double efficiency_to_beat(GraphSummary graph, ScheduleRequest request);

/* The staging that the request names. For `auto`, the request is changed to name the choice. */
Staging choose_staging(Ordering *ordering);
