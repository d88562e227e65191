/* What it takes to repeat a run, and to find it in other logs. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/result.h"
#include "report/tree.h"

void add_provenance_section(Tree *report, const Job *job, const Result *result);

/* For --version: the program's name, then the lines of that section that describe the build. */
Tree *report_of_build(void);
