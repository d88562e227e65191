/* Short trials of smoothers, block sizes, cache sizes and box shapes, one of the four at a time. */
#pragma once

#include "benchmark/job.h"

/* Collective. Prints the table, and writes the winner as hpcg.dat in the output folder. Returns
 * the exit status, of which rank 0's counts. STATUS_REFUSED, with the reason, means that there is
 * no room for the file and nothing ran. */
int tune(const Job *job, Refusal *refusal);
