/* HPCG's models of flops and bytes, and the rating that follows from them. */
#pragma once

#include "base/types.h"
#include "problem/domain.h"

enum { REFERENCE_ITERATIONS = 50, MAX_ITERATIONS = 10 * REFERENCE_ITERATIONS };

typedef enum {
    OPERATION_DDOT,
    OPERATION_WAXPBY,
    OPERATION_SPMV,
    OPERATION_MG,
    OPERATIONS
} Operation;

/* Over all ranks. */
typedef struct {
    GlobalRow rows[LEVELS];
    int64_t nonzeros[LEVELS];
} Totals;

/* What a run did and how long it took, in the slowest rank's seconds. */
typedef struct {
    Totals totals;
    int64_t sets;
    int iterations; /* In each set. */
    double setup_seconds, optimise_seconds, timed_seconds;
} Effort;

typedef struct {
    double flops[OPERATIONS], total_flops;
    double bytes_read, bytes_written; /* By the reference's model, whatever really moved. */
    double credit;                    /* The share of the work that counts: 50 / iterations. */
    double charged_seconds;           /* The sets, each with a tenth of set-up and optimisation. */
    double gflops;                    /* The rating. */
    double gflops_2_4;                /* By the rule of HPCG 2.4, which did not charge set-up. */
} Rating;

Totals totals_of(const Domain *domain);
Rating rating_of(const Effort *effort);

/* Billions a second; 0 over no time. */
double giga_rate(double amount, double seconds);
