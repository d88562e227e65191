/* A whole run: the screen, the phases and the files. */
#pragma once

#include "benchmark/job.h"

/* Collective. Returns the exit status, of which rank 0's counts. STATUS_REFUSED, with the reason,
 * means that there is no room for the files and nothing ran. */
int run_benchmark(const Job *job, Refusal *refusal);
