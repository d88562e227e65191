/* Short trials of smoothers, block sizes and box shapes, one of the three at a time. */
#pragma once

#include "benchmark/job.h"

/* Collective. Prints the table, and writes the winner as hpcg.dat in the output folder. Returns
 * the exit status, of which rank 0's counts. */
int tune(const Job *job);
