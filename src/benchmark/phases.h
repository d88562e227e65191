/* HPCG's eight phases, in order. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"

/* Collective. Either stream may be NULL, and is on every rank but one. */
Result phases_run(const Job *job, FILE *screen, FILE *log);
void result_destroy(Result *result);
