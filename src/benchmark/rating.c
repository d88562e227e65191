#include "benchmark/rating.h"

#include "problem/box.h"

Totals totals_of(const Domain *domain) {
    Totals totals;
    for (int level = 0; level < LEVELS; level++) {
        const Box box = box_of_rank(domain, 0, level);
        totals.rows[level] = box_global_rows(&box);
        totals.nonzeros[level] = box_global_nonzeros(&box);
    }
    return totals;
}

double giga_rate(double amount, double seconds) {
    return seconds > 0.0 ? amount / seconds / 1e9 : 0.0;
}

/* With I iterations in all, S sets, n rows and z nonzeros. */
static Rating count_work(const Totals *totals, double iterations, double sets) {
    const double n = (double)totals->rows[0], z = (double)totals->nonzeros[0];
    const double vector_calls = 3 * iterations + sets, products = iterations + sets;
    Rating work = {
        .flops = {[OPERATION_DDOT] = 2 * n * vector_calls,
                  [OPERATION_WAXPBY] = 2 * n * vector_calls,
                  [OPERATION_SPMV] = 2 * z * products},
        .bytes_read = (16 * n + 16 * n) * vector_calls + (12 * z + 8 * n) * products,
        .bytes_written = (8 + 8 * n) * vector_calls + 8 * n * products,
    };
    for (int level = 0; level < LEVELS; level++) {
        /* Two sweeps and a residual on each level but the coarsest, which has one sweep. */
        const bool coarsest = level == LEVELS - 1;
        const double rows = (double)totals->rows[level], entries = (double)totals->nonzeros[level];
        work.flops[OPERATION_MG] += iterations * (coarsest ? 4 : 10) * entries;
        work.bytes_read +=
            iterations * (coarsest ? 24 * entries + 8 * rows : 60 * entries + 24 * rows);
        work.bytes_written += iterations * (coarsest ? 8 * rows : 16 * entries + 8 * rows);
    }
    for (int operation = 0; operation < OPERATIONS; operation++)
        work.total_flops += work.flops[operation];
    return work;
}

Rating rating_of(const Effort *effort) {
    const double sets = (double)effort->sets;
    Rating rating = count_work(&effort->totals, sets * effort->iterations, sets);
    rating.credit = (double)REFERENCE_ITERATIONS / effort->iterations;
    const double credited = rating.total_flops * rating.credit;
    const double seconds_2_4 = effort->timed_seconds + sets * effort->optimise_seconds / 10;
    rating.charged_seconds = seconds_2_4 + sets * effort->setup_seconds / 10;
    rating.gflops = giga_rate(credited, rating.charged_seconds);
    rating.gflops_2_4 = giga_rate(credited, seconds_2_4);
    return rating;
}
