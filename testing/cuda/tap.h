/* Results as TAP lines, without a test library, which a GPU machine may lack. */
#pragma once

#include <cstdio>
#include <string>

struct Results {
    int count = 0, failures = 0;

    void expect(bool passed, const std::string &name) {
        printf("%sok - %s\n", passed ? "" : "not ", name.c_str());
        fflush(stdout);
        count++;
        failures += !passed;
    }
    /* Returns the program's exit status. */
    int finish() const {
        printf("1..%d # %d failed\n", count, failures);
        return failures > 0;
    }
    /* A NaN fails. */
    void expect_at_most(double found, double limit, const std::string &name) {
        char figures[64];
        snprintf(figures, sizeof figures, " (%.4g, at most %.4g)", found, limit);
        expect(found <= limit, name + figures);
    }
};
