#include "benchmark/checks.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

bool is_finite(double value) {
    const uint64_t exponent = UINT64_C(0x7ff) << 52;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    /* Through a volatile, or the optimiser recognises the test and folds it away. */
    const volatile uint64_t opaque = bits;
    return (opaque & exponent) != exponent;
}

bool is_within(double value, double limit) {
    return is_finite(value) && is_finite(limit) && fabs(value) <= limit;
}

void checks_require(Checks *checks, Check check, bool condition, const char *format, ...) {
    if (condition || !checks_pass(checks, check)) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(checks->failure[check], sizeof checks->failure[check], format, arguments);
    va_end(arguments);
}

bool checks_pass(const Checks *checks, Check check) {
    return checks->failure[check][0] == '\0';
}

bool checks_all_pass(const Checks *checks) {
    for (Check check = 0; check < CHECKS; check++)
        if (!checks_pass(checks, check)) return false;
    return true;
}

const char *check_name(Check check) {
    static const char *const names[CHECKS] = {"Spectral", "Symmetry", "Iteration count",
                                              "Reproducibility"};
    return names[check];
}
