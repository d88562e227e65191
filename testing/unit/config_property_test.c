/* Any input gives a legal configuration or a message, and a configuration survives being written.
 */
#include "../support/config_words.h"

#include "config/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 10000, SEED = 20240531 };

#define PICK(seed, list) ((list)[(size_t)rand_r(seed) % (sizeof(list) / sizeof *(list))])

static const char *const sound_words[] = {"--nx=32",
                                          "--ny=48",
                                          "-n24",
                                          "16",
                                          "-t60",
                                          "--rt=0",
                                          "--npz=8",
                                          "--npx=1 --npy=2 --npz=4",
                                          "--pz=1 --zl=32 --zu=64",
                                          "--kernels=strict",
                                          "--kernels=stencil",
                                          "--kernels=reference",
                                          "--smoother=block",
                                          "--smoother=level,color,auto,block",
                                          "--smoother=level",
                                          "--block-size=12",
                                          "--colors=5",
                                          "--cache=512K",
                                          "--without=tiling",
                                          "--without=fused-dots,zero-guess",
                                          "--device=gpu",
                                          "--json",
                                          "--dry-run",
                                          "--tune",
                                          "--memory=25%",
                                          "--"};

static const char *const values[] = {
    "",         "0",       "1",   "2",          "16",
    "100",      "104",     "-8",  "2147483647", "99999999999999999999",
    "1e3",      "50%",     "nan", "%s%n",       "auto",
    "block",    "level,,", "yes", "hpcg.dat",   ".",
    "\xFF\xFE", "-",       "--"};

static const char *const fragments[] = {"\n",
                                        "\r",
                                        " ",
                                        "\t",
                                        "#",
                                        "=",
                                        ",",
                                        "x",
                                        "-",
                                        ".",
                                        "0",
                                        "8",
                                        "\xEF\xBB\xBF",
                                        "\xC3",
                                        "%s",
                                        "64 64 64\n",
                                        "30\n",
                                        "16\n",
                                        "label = '#\"\n",
                                        "99999999999999999999",
                                        "pz = 1\nzl = 16\nzu = 24\n",
                                        "memory = 5%\n"};

static void assert_survives_writing(const Config *config) {
    char text[512] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    config_write_dat(config, "16 16 16\n5", stream);
    fclose(stream);
    scratch_write("written.dat", text);
    const Config again = words_accepted(config->ranks, "written.dat");
    assert_true(same_run(config, &again));
    assert_int_equal(config->grid_is_given, again.grid_is_given);
}

/* Returns whether the input was accepted. */
static bool check_outcome(const char *words) {
    Config config;
    Refusal refusal = {""};
    if (!words_read(&config, 8, words, &refusal)) {
        const size_t length = strlen(refusal.text);
        assert_true(length > 0 && strchr(".?", refusal.text[length - 1]));
        for (size_t i = 0; i < length; i++) assert_false(iscntrl((unsigned char)refusal.text[i]));
        return false;
    }
    if (config.action == ACTION_HELP || config.action == ACTION_VERSION) return true;
    assert_true(config.seconds >= 0 && config.memory_percent <= 100);
    if (config.memory_percent > 0) return true;
    assert_true(config_check_domain(&config.domain, config.ranks, &refusal));
    assert_survives_writing(&config);
    return true;
}

/* Replaces up to three bytes, at a random place, with `piece`. */
static size_t splice(char *text, size_t length, const char *piece, size_t size, unsigned *seed) {
    const size_t at = (size_t)rand_r(seed) % (length + 1);
    const size_t cut = (size_t)rand_r(seed) % 4 % (length - at + 1);
    memmove(text + at + size, text + at + cut, length - at - cut + 1);
    memcpy(text + at, piece, size);
    return length + size - cut;
}

static void random_words(char *words, size_t size, unsigned *seed) {
    FILE *stream = fmemopen(words, size, "w");
    for (int count = rand_r(seed) % 6; count > 0; count--) {
        const int form = rand_r(seed) % 8;
        if (form < 2) fprintf(stream, "--%s%c", PICK(seed, option_table).name, "= "[form]);
        fprintf(stream, "%s ", form < 3 ? PICK(seed, values) : PICK(seed, sound_words));
    }
    fclose(stream);
}

static void any_command_line(void **state) {
    (void)state;
    unsigned seed = SEED;
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char words[512] = "";
        random_words(words, sizeof words / 2, &seed);
        const char byte = (char)rand_r(&seed);
        if (trial % 4 == 0) splice(words, strlen(words), &byte, 1, &seed);
        accepted += check_outcome(words);
    }
    assert_in_range(accepted, TRIALS / 10, TRIALS - TRIALS / 10);
}

static void any_file(void **state) {
    (void)state;
    unsigned seed = SEED;
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[512] = "Title\nSecond title\n32 24 16\n60\n1 2 4\nsmoother = block\ncolors = 4\n";
        size_t length = strlen(text);
        for (int edits = rand_r(&seed) % 5; edits > 0; edits--) {
            const char *piece = PICK(&seed, fragments), byte = (char)rand_r(&seed);
            length = edits % 3 == 0 ? splice(text, length, &byte, 1, &seed)
                                    : splice(text, length, piece, strlen(piece), &seed);
        }
        if (trial % 8 == 0) length = (size_t)rand_r(&seed) % (length + 1);
        scratch_write_bytes("hpcg.dat", text, length);
        accepted += check_outcome(trial % 2 ? PICK(&seed, sound_words) : "");
    }
    assert_in_range(accepted, TRIALS / 10, TRIALS - TRIALS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(any_command_line),
        scratch_test(any_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
