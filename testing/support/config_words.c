#include "config_words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 32 };

bool words_read(Config *config, int ranks, const char *words, Refusal *refusal) {
    char *copy = strdup(words), *rest = copy;
    char *argv[MOST_WORDS + 1] = {"xhpcg"};
    int argc = 1;
    while (rest && *rest && argc < MOST_WORDS) argv[argc++] = strsep(&rest, " ");
    const bool accepted = config_read(config, argc, argv, ranks, refusal);
    free(copy);
    return accepted;
}

Config words_accepted(int ranks, const char *words) {
    Config config;
    Refusal refusal;
    if (!words_read(&config, ranks, words, &refusal)) fail_msg("%s: %s", words, refusal.text);
    return config;
}

void words_refused(int ranks, const char *words, const char *phrase) {
    Config config;
    Refusal refusal = {""};
    if (words_read(&config, ranks, words, &refusal))
        fail_msg("\"%s\" was accepted, not refused with \"%s\"", words, phrase);
    assert_holds(refusal.text, phrase);
}

void assert_box(Config config, int nx, int ny, int nz, int seconds) {
    assert_int_equal(config.domain.nx, nx);
    assert_int_equal(config.domain.ny, ny);
    assert_int_equal(config.domain.nz, nz);
    assert_int_equal(config.seconds, seconds);
}

void assert_grid(Config config, int npx, int npy, int npz) {
    assert_int_equal(config.domain.npx, npx);
    assert_int_equal(config.domain.npy, npy);
    assert_int_equal(config.domain.npz, npz);
}

bool same_run(const Config *a, const Config *b) {
    return memcmp(&a->domain, &b->domain, sizeof a->domain) == 0 && a->seconds == b->seconds &&
           memcmp(&a->method, &b->method, sizeof a->method) == 0;
}
