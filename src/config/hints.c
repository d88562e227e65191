#include "config/hints.h"

#include "config/options.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_TYPO = 32 }; /* Bytes that are compared; every name is shorter. */

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, but a swap of two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_TYPO + 1][LONGEST_TYPO + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = lesser(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                              lesser(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = lesser(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

/* The option that `typed` abbreviates or misses by a slip in every third letter; else OPTIONS. */
static OptionId near_miss(const char *typed) {
    const size_t length = strlen(typed);
    OptionId nearest = OPTIONS;
    size_t least = (length + 1) / 3 + 1;
    for (OptionId id = 0; id < OPTIONS; id++) {
        const char *known = option_table[id].name;
        const bool abbreviates = length >= 3 && strncmp(known, typed, length) == 0;
        const size_t edits = abbreviates ? 0 : edit_distance(typed, length, known, strlen(known));
        if (edits >= least) continue;
        least = edits;
        nearest = id;
    }
    return nearest;
}

Hint hint_for_unknown(const char *name, size_t length, const char *dashes) {
    char typed[LONGEST_TYPO + 1] = "";
    for (size_t i = 0; i < lesser(length, LONGEST_TYPO); i++)
        typed[i] = (char)tolower((unsigned char)name[i]);
    Hint hint = {"--help lists them all."};
    const OptionId meant = near_miss(typed);
    if (meant != OPTIONS)
        snprintf(hint.text, sizeof hint.text, "Did you mean %s%s?", dashes,
                 option_table[meant].name);
    return hint;
}
