/* --dry-run: the plan, as report lines. */
#pragma once

#include "benchmark/job.h"

/* Returns the exit status, of which rank 0's counts. */
int dry_run(const Job *job);
