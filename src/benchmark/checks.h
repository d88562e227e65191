/* The four checks that make a run valid, and the figures that the report gives for them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    CHECK_SPECTRAL,
    CHECK_SYMMETRY,
    CHECK_ITERATIONS,
    CHECK_REPRODUCIBILITY,
    CHECKS
} Check;

/* The most iterations that the spectral test allows. */
enum { SPECTRAL_LIMIT_PLAIN = 12, SPECTRAL_LIMIT_PRECONDITIONED = 2 };

typedef struct {
    char failure[CHECKS][160]; /* Each check's first fault; empty while it passes. */
    int spectral_plain, spectral_preconditioned; /* The most iterations taken. */
    double spmv_departure, mg_departure;         /* From symmetry, on HPCG's scale. */
    double residual_mean, residual_variance;     /* Over the timed sets. */
} Checks;

/* These two read the bits, so that they hold where a compiler is told that NaNs do not exist. */
bool is_finite(double value);
/* Whether both are finite and |value| is at most the limit. */
bool is_within(double value, double limit);

/* Fails the check, in these words, unless the condition holds. */
void checks_require(Checks *checks, Check check, bool condition, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

bool checks_pass(const Checks *checks, Check check);
bool checks_all_pass(const Checks *checks);
const char *check_name(Check check);
