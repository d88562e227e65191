#include "library/library.h"

#include <string.h>

/* The place of the first `length` characters of `word` among the names, or -1. */
static int find_name(const char *const *names, const char *word, size_t length) {
    for (int place = 0; names[place]; place++)
        if (strlen(names[place]) == length && strncmp(names[place], word, length) == 0)
            return place;
    return -1;
}

static int find_choice(const char *const *names, const char *word, int standard) {
    return word ? find_name(names, word, strlen(word)) : standard;
}

static bool read_techniques(const char *list, Techniques *techniques, Refusal *refusal) {
    while (list && *list) {
        const size_t length = strcspn(list, ",");
        const int technique = find_name(TECHNIQUE_NAMES, list, length);
        if (technique < 0)
            return refuse(refusal, "options.without names \"%.*s\", which is not a technique.",
                          (int)length, list);
        *techniques |= 1U << technique;
        list += length + (list[length] == ',');
    }
    return true;
}

bool options_read(const swift_hpcg_options *options, Method *method, Refusal *refusal) {
    const swift_hpcg_options given = options ? *options : (swift_hpcg_options){0};
    const int kernels = find_choice(KERNEL_SET_NAMES, given.kernels, KERNELS_TUNED);
    if (kernels < 0 || KERNEL_SET[kernels].storage != STORAGE_SLICED)
        return refuse(refusal, "options.kernels is \"%.60s\", not tuned or strict.", given.kernels);
    const int smoother = find_choice(SMOOTHER_NAMES, given.smoother, SMOOTHER_LEVEL);
    if (smoother < 0)
        return refuse(refusal, "options.smoother is \"%.60s\", not level, auto, block or color.",
                      given.smoother);
    *method = (Method){.kernels = kernels};
    for (int level = 0; level < LEVELS; level++) method->smoother[level] = smoother;
    return read_techniques(given.without, &method->without, refusal);
}
