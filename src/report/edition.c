#include "report/edition.h"

#define NAMES(stem) stem "_%Y-%m-%d_%H-%M-%S.txt", stem "_%Y-%m-%d_%H-%M-%S.json"

static const Edition HPCG = {true,
                             "HPCG-Benchmark",
                             NAMES("HPCG-Benchmark_3.1"),
                             .banner = "HPCG 3.1",
                             .rating = "HPCG result is VALID with a GFLOP/s rating of",
                             .subject = "HPCG result is"};

static const Edition MATRIX_FREE = {false,
                                    "Matrix-Free-Stencil",
                                    NAMES("Matrix-Free-Stencil"),
                                    .banner = "matrix-free stencil kernels, outside HPCG's rules",
                                    .rating = "Matrix-free equivalent GFLOP/s (not an HPCG result)",
                                    .subject = "Matrix-free result is"};

static const Edition ESTIMATE = {false,
                                 "Trial-Estimate",
                                 NAMES("Trial-Estimate"),
                                 .banner =
                                     "an estimate from a given tolerance, outside HPCG's rules",
                                 .rating = "Estimated GFLOP/s (not an HPCG result)",
                                 .subject = "Estimate is"};

const Edition UNFINISHED_EDITION = {false, "Unfinished-Run", "unfinished-%Y%m%dT%H%M%S.txt",
                                    .rating = "GFLOP/s so far (not an HPCG result)"};

const Edition *edition_of(const Job *job) {
    if (job_is_matrix_free(job)) return &MATRIX_FREE;
    return job->config.tolerance > 0.0 ? &ESTIMATE : &HPCG;
}
