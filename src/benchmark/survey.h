/* The untimed trials after the eight phases, and the gathering of every node's figures. */
#pragma once

#include "benchmark/job.h"
#include "benchmark/profile.h"

/* Collective. Fills in the result's bandwidth and health. The streaming trial takes up to
 * `spare_bytes` of the device's memory. */
void survey_nodes(const Job *job, const Ledger *ledger, size_t spare_bytes, Result *result);

enum { MOST_PARTNERS = 6 };

/* The ranks that `rank` faces in the process grid, whose ends are joined so that no rank depends
 * on a single link. Pairs that meet in this order never wait in a circle. Returns their number. */
int survey_partners(const Domain *domain, int rank, int partner[MOST_PARTNERS]);
