/* The reference code's report, key for key, and the plan that --dry-run prints in the same form. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"
#include "report/tree.h"

/* Wording that the screen shares. */
#define REPORT_DEFAULT_BOX "no size was given and there is no hpcg.dat, so this is the default box"

/* The caller destroys the tree. */
Tree *report_of_run(const Job *job, const Result *result);
/* While the sets run. It holds no check's result, and nothing that reads as HPCG's rating. */
Tree *report_so_far(const Job *job, const Result *result);
Tree *report_of_plan(const Job *job);
