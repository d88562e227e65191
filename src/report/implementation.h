/* The sections that are this program's own, not the reference's. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"
#include "report/tree.h"

/* Programs search a report for "PASSED", "VALID" and the reference's keys. This holds none. */
void add_implementation_section(Tree *report, const Job *job, const Result *result);

void add_plan_section(Tree *report, const Job *job);
