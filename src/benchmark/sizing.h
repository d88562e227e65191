/* Finding the box for a share of the memory, and the largest box that fits. */
#pragma once

#include "benchmark/plan.h"

/* --memory aims this much higher than asked, so that the prediction's error cannot leave a run
 * just short of an official quarter. More would waste memory and time. */
static const double SHARE_MARGIN = 1.03;

/* Collective. As plan_fits(), after picking the box for config->memory_percent if that is set. A
 * refusal also names the largest box that fits. */
bool sizing_plan(Plan *plan, const Budget *budget, Config *config, Refusal *refusal);
