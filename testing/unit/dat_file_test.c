#include "../support/config_words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLES "HPCG benchmark input file\nAny second line\n"
#define BODY "32 24 16\n60\n1 2 2\nsmoother = level,block,block,block\n"

static Config read_file(const char *text, int ranks, const char *words) {
    scratch_write("hpcg.dat", text);
    return words_accepted(ranks, words);
}

static void refuse_file(const char *text, const char *place, const char *cause) {
    scratch_write("hpcg.dat", text);
    words_refused(4, "", place);
    words_refused(4, "", cause);
}

static void shipped_file_is_104_for_a_minute(void **state) {
    (void)state;
    assert_box(words_accepted(2, ""), 104, 104, 104, 60);
}

static void clean_file(void **state) {
    (void)state;
    const Config config = read_file(TITLES BODY, 4, "");
    const Config expected =
        words_accepted(4, "32 24 16 60 --npy=2 --npz=2 --smoother=level,block,block,block");
    assert_true(same_run(&config, &expected));
    assert_true(config.grid_is_given && !config.box_is_default);
    assert_string_equal(config.dat_file, "hpcg.dat");
    assert_grid(read_file(TITLES "16 16 16\n0\n0 0 0\n", 4, ""), 2, 2, 1);
}

static void untidy_files_give_the_same_run(void **state) {
    (void)state;
    static const char *const files[] = {
        "a\r\nb\r\n32 24 16\r\n60\r\n1 2 2\r\nsmoother = level,block,block,block\r\n",
        "a\rb\r32 24 16\r60\r1 2 2\rsmoother = level,block,block,block\r",
        "\xEF\xBB\xBF" TITLES BODY,
        "\xEF\xBB\xBF" BODY,
        TITLES "32 24 16\n60\n1 2 2\nsmoother=level,block,block,block",
        TITLES "\t32\t24\t16\t\n 60\t\n1\t2  2\n\tsmoother\t=\tlevel, block ,block,block\t\n",
        "\n" TITLES "\n32 24 16\n\n \n60\n\n1 2 2\n\nsmoother = level,block,block,block\n\n",
        TITLES "# 64 64 64\n32 24 16# box\n# 1800\n60 # 1800\n1 2 2\n#x\n"
               "smoother = level,block,block,block # best\n",
        TITLES "32,24,16\n60\n1, 2, 2\nsmoother = level,block,block,block\n",
        TITLES "32x24x16\n60\n1 X 2 x 2\nsmoother = level,block,block,block\n",
        TITLES "32 24 16 nx ny nz\n60 seconds (1800 is official)\n1 2 2 ! grid\n"
               "SMOOTHER = Level,BLOCK,block,block\n",
        "Entr\xC3\xA9"
        "e du banc d'essai\nZ\xFC"
        "rich\n" BODY,
        TITLES "32 24 16\xC2\xA0\n60\n1 2 2\nsmoother =\xC2\xA0\"level,block,block,block\"\n",
        TITLES "32\n24\n16\n60\n1 2 2\nsmoother = level,block,block,block\n",
        TITLES "32 24\n16\n60\n1\n2\n2\nsmoother = level,block,block,block\n",
        "One title\n32 nx\n24 ny\n\n16 nz\n60 s\n1 2 2\nsmoother = level,block,block,block\n",
        "1\n2\n" BODY,
        "One title\n" BODY,
        TITLES "2026 acceptance run\nmemory = all that there is\n" BODY,
        "\n\n" BODY,
        "64 64 64 was too small\n30 nodes\n" BODY,
    };
    const Config clean = read_file(TITLES BODY, 4, "");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const Config config = read_file(files[i], 4, "");
        if (!same_run(&config, &clean)) fail_msg("Misread:\n%s", files[i]);
    }
}

static void keys_are_the_long_options(void **state) {
    (void)state;
    const Config config =
        read_file(TITLES "16 16 16\n0\nnpz = 4\npz = 1\nzl = 32\nzu = 16\n"
                         "kernels = strict\nBlock_Size = 8\n--colors=4\n"
                         "device = cpu\nisa = avx2\noutput = 'My Results'\n"
                         "json = yes\nquiet = off\nindependent = yes\n"
                         "without = zero-guess, tiling\nhalos = auto\nlabel = \"rack #3\" # ours\n",
                  4, "");
    const Config expected = words_accepted(
        4, "-n16 --npz=4 --pz=1 --zl=32 --zu=16 --kernels=strict --block-size=8 --colors=4 "
           "--without=tiling,zero-guess");
    assert_true(same_run(&config, &expected));
    assert_int_equal(config.device, DEVICE_CPU);
    assert_string_equal(config.instruction_set, "avx2");
    assert_string_equal(config.output, "My Results");
    assert_string_equal(config.label, "rack #3");
    assert_true(config.json && !config.quiet && config.independent);
    assert_int_equal(read_file(TITLES BODY "cache = 2 MB\n", 4, "").method.cache, 2 << 20);
    assert_int_equal(words_accepted(4, "--without=tiling").method.cache, 0);
}

static void bad_numbers_name_the_line(void **state) {
    (void)state;
    refuse_file(TITLES "104.5 104 104\n60\n2 2 1\n", "hpcg.dat, line 3:", "104.5");
    refuse_file(TITLES "104 104 104.5\n60\n", "line 3:", "three whole numbers");
    refuse_file(TITLES "104 104\n60\n", "line 3:", "the box");
    refuse_file(TITLES "104 104 104 60\n", "line 3:", "the box");
    refuse_file(TITLES "104 -104 104\n60\n", "line 3:", "the box");
    refuse_file(TITLES "NX NY NZ\n60\n", "line 3:", "NX NY NZ");
    refuse_file(TITLES "4294967400 104 104\n60\n", "line 3:", "the box");
    refuse_file("104 104 1e2\n60\n2 2 1\n", "line 1:", "the box");
    refuse_file(TITLES "104 100 104\n60\n", "line 3:", "96 and 104");
    refuse_file(TITLES "16 16 256\n60\n", "line 3:", "invalid because the ratio");
    refuse_file(TITLES "104 104 104\n1,800\n", "line 4:", "1,800");
    refuse_file("Title\r\n104 104 104\r\n1 800\r\n", "line 3:", "the seconds");
    refuse_file(TITLES "104 104 104\n1'800\n", "line 4:", "the seconds");
    refuse_file(TITLES "104 104 104\n30min\n", "line 4:", "the seconds");
    refuse_file(TITLES "104 104 104\n-60\n", "line 4:", "the seconds");
    refuse_file(TITLES "104 104 104\n60\n2 2\n", "line 5:", "the process grid");
    refuse_file(TITLES "104 104 104\n60\n\n2 2 2\n", "line 6:", "but the job has 4");
}

static void missing_lines_are_named(void **state) {
    (void)state;
    refuse_file("", "line 1:", "the box");
    refuse_file(TITLES, "line 3:", "the file ends");
    refuse_file(TITLES "60\n", "line 3:", "the box");
    refuse_file(TITLES "16\n16\n16\n", "line 6:", "the seconds");
    refuse_file(TITLES "16\n100\n16\n30\n", "line 4:", "96 and 104");
    refuse_file(TITLES "104 104 104\n", "line 4:", "the seconds");
    refuse_file(TITLES "104 104 104\n2 2 1\n", "line 4:", "the seconds");
}

static void bad_keys_name_the_line(void **state) {
    (void)state;
    refuse_file(TITLES BODY "kernal = strict\n", "line 7:", "Did you mean kernels?");
    refuse_file(TITLES BODY "kernels = quick\n", "line 7:", "kernels takes one of");
    refuse_file(TITLES BODY "json = perhaps\n", "line 7:", "yes or no");
    refuse_file(TITLES BODY "kernels strict\n", "line 7:", "key = value");
    refuse_file(TITLES BODY "smoother = color\n", "line 7:", "already set on line 6");
    refuse_file(TITLES BODY "rt = 1800\n", "line 7:", "already set on line 4");
    refuse_file(TITLES BODY "dat = hpcg.dat\n", "line 7:", "only on the command line");
    refuse_file(TITLES BODY "pz = 1\n", "line 7:", "all of pz, zl and zu");
    refuse_file(TITLES BODY "kernels = stencil\n", "(hpcg.dat, line 6)", "cannot go with");
    refuse_file(TITLES "kernels = strict\n" BODY, "line 3:", "below the seconds");
}

static void utf16_is_named(void **state) {
    (void)state;
    static const char text[] = "\xFF\xFEH\0P\0C\0G\0\n\0";
    scratch_write_bytes("hpcg.dat", text, sizeof text - 1);
    words_refused(1, "", "hpcg.dat, line 1: A zero byte shows that this is UTF-16");
}

static void only_small_regular_files_are_read(void **state) {
    (void)state;
    alarm(60); /* A reader that waits would otherwise hang the suite. */
    enum { MEGABYTE = 1000000 };
    char *text = malloc(MEGABYTE + 1);
    memset(text, '\n', MEGABYTE + 1);
    memcpy(text, TITLES BODY, sizeof(TITLES BODY) - 1);
    scratch_write_bytes("full.dat", text, MEGABYTE);
    scratch_write_bytes("over.dat", text, MEGABYTE + 1);
    free(text);
    words_accepted(4, "full.dat");
    words_refused(4, "over.dat", "over.dat is over 1 MB");
    words_refused(1, "--dat=/dev/zero", "not a regular file");
    words_refused(1, "--dat=.", "a directory");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    words_refused(1, "pipe", "a pipe");
    words_refused(1, "absent.dat", "absent.dat: No such file");
    assert_int_equal(symlink("absent.dat", "hpcg.dat"), 0);
    words_refused(1, "", "hpcg.dat: No such file");
    alarm(0);
}

static void file_is_read_only_without_a_size(void **state) {
    (void)state;
    const Config config = read_file("broken", 1, "--nx=16");
    assert_box(config, 16, 16, 16, 0);
    assert_string_equal(config.dat_file, "");
    scratch_write("16.dat", TITLES BODY);
    assert_box(words_accepted(4, "16.dat"), 32, 24, 16, 60);
    assert_box(words_accepted(4, "--dat 16.dat --nx=64"), 64, 64, 64, 60);
}

static void command_line_wins(void **state) {
    (void)state;
    assert_box(read_file(TITLES BODY, 4, "--rt=0"), 32, 24, 16, 0);
    assert_grid(words_accepted(2, "--npx=2"), 2, 1, 1);
    assert_grid(words_accepted(6, "--npx=0"), 2, 3, 1);
    assert_int_equal(words_accepted(4, "--smoother=color").method.smoother[0], SMOOTHER_COLOR);
    assert_box(words_accepted(4, "--pz=1 --zl=64 --zu=32"), 32, 24, 64, 60);
    const Config share = words_accepted(4, "--memory=30%");
    assert_true(share.memory_percent == 30 && share.seconds == 60);
    assert_grid(share, 1, 2, 2);
}

static void command_line_sets_aside_what_it_overrules(void **state) {
    (void)state;
    const Config stencil =
        read_file(TITLES BODY "block-size = 8\ncolors = 4\ndevice = gpu\n", 4, "--kernels=stencil");
    assert_memory_equal(&stencil.method, &(Method){.kernels = KERNELS_STENCIL}, sizeof(Method));
    assert_int_equal(words_accepted(4, "--smoother=level").method.block_size, 0);
    assert_int_equal(words_accepted(4, "--kernels=reference").device, DEVICE_AUTO);

    assert_int_equal(read_file(TITLES BODY "pz=1\nzl=16\nzu=32\n", 4, "--memory=9%").domain.pz, 0);
    assert_int_equal(words_accepted(4, "--pz=0").domain.zu, 0);
    assert_int_equal(words_accepted(4, "hpcg.dat -n48").domain.nz, 48);
    assert_int_equal(words_accepted(4, "--zu=48").domain.zu, 48);

    assert_true(read_file(TITLES BODY "memory = 30 %\n", 4, "").memory_percent == 30);
    assert_true(words_accepted(4, "hpcg.dat -n16").memory_percent == 0);
    assert_box(words_accepted(4, "--pz=1 --zl=64 --zu=32"), 32, 24, 64, 60);

    scratch_write("hpcg.dat", TITLES "16 16 16\n0\nkernels = stencil\n");
    words_refused(1, "--smoother=color", "kernels = stencil (hpcg.dat, line 5)");
}

static void written_file_suits_the_reference(void **state) {
    (void)state;
    Config config = words_accepted(4, "32 24 16 1800 --smoother=color --device=cpu --isa=avx2");
    config.method.block_size = 8;
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    config_write_dat(&config, "Two\nlines", stream);
    fclose(stream);
    assert_string_equal(text, "HPCG benchmark input file\nTwo lines\n32 24 16\n1800\n"
                              "kernels = tuned\nsmoother = color,color,color,color\n"
                              "device = cpu\nisa = avx2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_file_is_104_for_a_minute),
        scratch_test(clean_file),
        scratch_test(untidy_files_give_the_same_run),
        scratch_test(keys_are_the_long_options),
        scratch_test(bad_numbers_name_the_line),
        scratch_test(missing_lines_are_named),
        scratch_test(bad_keys_name_the_line),
        scratch_test(utf16_is_named),
        scratch_test(only_small_regular_files_are_read),
        scratch_test(file_is_read_only_without_a_size),
        scratch_test(command_line_wins),
        scratch_test(command_line_sets_aside_what_it_overrules),
        scratch_test(written_file_suits_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
