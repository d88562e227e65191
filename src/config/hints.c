#include "config/hints.h"

#include "config/options.h"

#include <ctype.h>
#include <string.h>

/* The options of NVIDIA's xhpcg and hpcg.sh, of Intel's xhpcg and of rocHPCG. */
static const struct {
    const char *names; /* Each between spaces. */
    const char *advice;
} FOREIGN[] = {
    {" gpu-affinity dev ",
     "None is needed: each rank takes its nearest GPU. CUDA_VISIBLE_DEVICES limits the choice."},
    {" cpu-affinity cpu-cores-per-rank ",
     "None is needed: the ranks share out their cores. The launcher's binding limits them."},
    {" mem-affinity ",
     "None is needed: data lands near its threads. numactl --membind chooses other memory."},
    {" ucx-affinity ucx-tls ", "Set UCX_NET_DEVICES or UCX_TLS for your MPI instead."},
    {" p2p ", "None is needed: MPI reaches GPU memory where it can. --halos=host forbids that."},
    {" exm ", "Use --device=cpu or --device=gpu."},
    {" g2c ddm lpm ",
     "A run is on CPUs or on GPUs, never both. For uneven boxes, use --pz, --zl and --zu."},
    {" b bi run-real-ref no-ref ",
     "The reference solve runs unless --tolerance gives its residual."},
    {" of yaml ",
     "None is needed: the report and the log are always written. --output names their folder."},
    {" gss css mi mr l2cmp esb ",
     "None is needed: the storage is chosen for the device and the box."},
    {" multi-coloring block-coloring color-block ", "Use --smoother and --block-size."},
    {" n x y z t ", "Give the size and the time as -n104 or --nx=104, and -t60."},
    {" wt ", "None is needed: the phases before the timed sets warm the machine up."},
    {" exec-name cuda-compat ", "None is needed: xhpcg is started without a script."},
};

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

/* NULL if no other HPCG has that option. */
static const char *foreign_advice(const char *typed) {
    char word[LONGEST_TYPO + sizeof "  "];
    snprintf(word, sizeof word, " %s ", typed);
    for (size_t i = 0; i < sizeof FOREIGN / sizeof *FOREIGN; i++)
        if (strstr(FOREIGN[i].names, word)) return FOREIGN[i].advice;
    return NULL;
}

Hint hint_for_unknown(const char *name, size_t length, const char *dashes) {
    char typed[LONGEST_TYPO + 1] = "";
    for (size_t i = 0; i < lesser(length, LONGEST_TYPO); i++)
        typed[i] = (char)tolower((unsigned char)name[i]);
    Hint hint = {"--help lists them all."};
    const char *advice = foreign_advice(typed);
    const OptionId meant = near_miss(typed);
    if (advice)
        snprintf(hint.text, sizeof hint.text, "It belongs to a vendor's HPCG. %s", advice);
    else if (meant != OPTIONS)
        snprintf(hint.text, sizeof hint.text, "Did you mean %s%s?", dashes,
                 option_table[meant].name);
    return hint;
}
