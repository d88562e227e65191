/* The verdicts on the nodes and on the speed, in words. */
#pragma once

#include "benchmark/result.h"
#include "report/tree.h"

/* Returns the section. */
Tree *add_health_section(Tree *report, const Result *result);
