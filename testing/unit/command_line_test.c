#include "../support/config_words.h"

#include "config/command_line.h"

#include <stdlib.h>
#include <string.h>

static void every_form_gives_the_box(void **state) {
    (void)state;
    assert_box(words_accepted(1, "--nx=32 --ny=24 --nz=16"), 32, 24, 16, 0);
    assert_box(words_accepted(1, "--nx 128"), 128, 128, 128, 0);
    assert_box(words_accepted(1, "-n128 -t60"), 128, 128, 128, 60);
    assert_box(words_accepted(1, "-n 128 -t 60 --nz=256"), 128, 128, 256, 60);
    assert_box(words_accepted(1, "32 24 16"), 32, 24, 16, 0);
    assert_box(words_accepted(1, "32 --quiet 24 -- 16 1800"), 32, 24, 16, 1800);
    assert_box(words_accepted(1, "32 24 16 --rt=5 --nx=32"), 32, 24, 16, 5);
    assert_box(words_accepted(1, "--nx=16 --rt=60 --nx=32 --rt=0"), 32, 32, 32, 0);
}

static void missing_side_takes_the_largest(void **state) {
    (void)state;
    assert_box(words_accepted(1, "--nx=32 --nz=64"), 32, 64, 64, 0);
    assert_box(words_accepted(1, "48 16"), 48, 16, 48, 0);
}

static void defaults_without_a_file(void **state) {
    (void)state;
    const Config config = words_accepted(6, "");
    assert_box(config, 104, 104, 104, 0);
    assert_grid(config, 2, 3, 1);
    assert_true(config.box_is_default);
    assert_false(config.grid_is_given || config.json || config.quiet);
    assert_int_equal(config.action, ACTION_RUN);
    assert_int_equal(config.method.kernels, KERNELS_TUNED);
    assert_int_equal(config.device, DEVICE_AUTO);
    assert_string_equal(config.instruction_set, "auto");
    assert_string_equal(config.output, ".");
    assert_string_equal(config.dat_file, "");
    assert_box(words_accepted(1, "-t2"), 104, 104, 104, 2);
    assert_false(words_accepted(1, "-n104").box_is_default);
}

static void method_and_output_options(void **state) {
    (void)state;
    const Config config = words_accepted(
        1, "--kernels=strict --smoother=level,block,color,auto --block-size=32 --colors 6 "
           "--device=cpu --isa=avx2 --output=results/a --json --quiet");
    const Method method = {
        .kernels = KERNELS_STRICT,
        .smoother = {SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_COLOR, SMOOTHER_AUTO},
        .block_size = 32,
        .colors = 6};
    assert_memory_equal(&config.method, &method, sizeof method);
    assert_int_equal(config.device, DEVICE_CPU);
    assert_string_equal(config.instruction_set, "avx2");
    assert_string_equal(config.output, "results/a");
    assert_true(config.json && config.quiet);
    assert_int_equal(words_accepted(1, "--smoother=color").method.smoother[3], SMOOTHER_COLOR);
    assert_int_equal(words_accepted(1, "--kernels=stencil").method.kernels, KERNELS_STENCIL);
    assert_int_equal(words_accepted(1, "--kernels=reference").method.kernels, KERNELS_REFERENCE);
    assert_int_equal(words_accepted(1, "--device=gpu").device, DEVICE_GPU);
}

static void cache_is_a_size_or_auto(void **state) {
    (void)state;
    assert_int_equal(words_accepted(1, "--cache=4M").method.cache, 4 << 20);
    assert_int_equal(words_accepted(1, "--cache=512k").method.cache, 512 << 10);
    assert_int_equal(words_accepted(1, "--cache=1.5MiB").method.cache, 3 << 19);
    assert_int_equal(words_accepted(1, "--cache=1GB").method.cache, 1 << 30);
    assert_int_equal(words_accepted(1, "--cache=5000").method.cache, 5000);
    assert_int_equal(words_accepted(1, "--cache=auto --kernels=stencil").method.cache, 0);
    const char *sizes[] = {"--cache=4",  "--cache=0",    "--cache=2G",  "--cache=M",
                           "--cache=4X", "--cache=nanM", "--cache=-4M", "--cache="};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        words_refused(1, sizes[i], "auto or a size from 1K to 1024M");
    words_refused(1, "--cache=4M --kernels=stencil", "have no tiles");
    words_refused(1, "--cache=4M --without=tiling", "--cache=4M cannot go with --without=tiling");
    words_refused(1, "--cache=4M --device=gpu", "the CPU's tiles");
}

static void without_names_techniques(void **state) {
    (void)state;
    assert_int_equal(words_accepted(1, "--without=fused-dots,tiling").method.without,
                     1 << TECHNIQUE_FUSED_DOTS | 1 << TECHNIQUE_TILING);
    assert_int_equal(
        words_accepted(1, "--without=fused-dots,tiling --kernels=strict").method.without,
        1 << TECHNIQUE_TILING);
    assert_int_equal(words_accepted(1, "--without=none --kernels=stencil").method.without, 0);
    words_refused(1, "--without=tiles", "any of tiling, zero-guess");
    words_refused(1, "--without=tiling,", "short-indices, not \"tiling,\"");
    words_refused(1, "--without=tiling --kernels=reference", "--without=tiling cannot go with");
    words_refused(1, "--without=fused-dots --kernels=stencil", "cannot go with");
}

static void options_for_trials_and_clusters(void **state) {
    (void)state;
    const Config config =
        words_accepted(1, "--tolerance=2.5e-4 --halos=host --independent --label=--a=b");
    assert_true(config.tolerance == 2.5e-4 && config.stages_halos && config.independent);
    assert_string_equal(config.label, "--a=b");
    const Config plain = words_accepted(1, "--halos=auto --device=cpu --label=");
    assert_false(plain.tolerance > 0 || plain.stages_halos || plain.independent || plain.label[0]);
    const char *tolerances[] = {"--tolerance=0", "--tolerance=1", "--tolerance=nan",
                                "--tolerance=1e-999", "--tolerance=0.1%"};
    for (size_t i = 0; i < sizeof tolerances / sizeof *tolerances; i++)
        words_refused(1, tolerances[i], "above 0 and below 1");
    words_refused(1, "--tolerance=0.1 --tune", "cannot go with --tune");
    words_refused(1, "--halos=host --device=cpu", "a GPU's halos");
    words_refused(1, "--halos=host --kernels=reference", "only on the CPU");
}

static void command_line_is_kept_as_a_shell_needs_it(void **state) {
    (void)state;
    assert_string_equal(words_accepted(1, "16 --rt=5 --label=Ann's").command_line,
                        "xhpcg 16 --rt=5 '--label=Ann'\\''s'");
    char line[12];
    command_line_join(line, sizeof line, 3, (char *[]){"x", "", "a b"});
    assert_string_equal(line, "x '' 'a b'");
    command_line_join(line, sizeof line, 2, (char *[]){"xhpcg", "\xE2\x82\xAC\xE2\x82\xAC"});
    assert_string_equal(line, "xhpcg '...");
}

static void pz_of_zero_means_no_slabs(void **state) {
    (void)state;
    const Config config = words_accepted(2, "--pz=0 --zl=16 --zu=32 --nx=24");
    const Config plain = words_accepted(2, "-n24");
    assert_true(same_run(&config, &plain));
    words_refused(2, "--zl=16 --zu=32 --nx=24", "all of pz, zl and zu");
}

static void actions(void **state) {
    (void)state;
    const Config plan = words_accepted(1, "--dry-run --ranks=64 --memory=37.5%");
    assert_int_equal(plan.action, ACTION_DRY_RUN);
    assert_int_equal(plan.ranks, 64);
    assert_grid(plan, 4, 4, 4);
    assert_true(plan.memory_percent == 37.5 && !plan.box_is_default);
    assert_int_equal(words_accepted(1, "--tune").action, ACTION_TUNE);
    scratch_write("hpcg.dat", "broken");
    assert_int_equal(words_accepted(11, "--help").action, ACTION_HELP);
    assert_int_equal(words_accepted(11, "-h").action, ACTION_HELP);
    assert_int_equal(words_accepted(11, "--version").action, ACTION_VERSION);
}

static void unknown_option_suggests_the_nearest(void **state) {
    (void)state;
    words_refused(1, "--smoothr=level", "Unknown option --smoothr=level. Did you mean --smoother?");
    words_refused(1, "--colours=8", "--colors?");
    words_refused(1, "--dryrun", "--dry-run?");
    words_refused(1, "--block=8", "--block-size?");
    words_refused(1, "--kernel=strict", "--kernels?");
    words_refused(1, "--NY=16", "--ny?");
    words_refused(1, "--tr=60", "--rt?");
    words_refused(1, "-nz=16", "--nz?");
    words_refused(1, "-tune", "--tune?");
    words_refused(1, "-q", "Unknown option -q.");
}

static void far_misses_get_no_suggestion(void **state) {
    (void)state;
    words_refused(1, "--verbose", "--verbose. --help lists");
    words_refused(1, "--threads=8", "--threads=8. --help lists");
    words_refused(1, "--iterations", "--iterations. --help lists");
    words_refused(1, "-v", "-v. --help lists");
}

static void vendors_options_get_their_counterpart(void **state) {
    (void)state;
    words_refused(1, "--gpu-affinity 0:1", "None is needed: each rank takes its nearest GPU");
    words_refused(1, "--dev=1", "CUDA_VISIBLE_DEVICES");
    words_refused(1, "--cpu-affinity=0-15", "the ranks share out their cores");
    words_refused(1, "--b 1", "--tolerance");
    words_refused(1, "-n104 -t60 --run-real-ref=0", "--tolerance");
    words_refused(1, "--n=104", "-n104");
    words_refused(1, "--p2p=2", "--halos=host");
    words_refused(1, "--exm=1", "--device=cpu");
    words_refused(1, "--of=1", "--output");
    words_refused(1, "--gss=4096", "None is needed");
}

static void bad_values_are_named(void **state) {
    (void)state;
    words_refused(1, "--nx=104.5", "--nx takes a whole number");
    words_refused(1, "104 104.5 104", "not \"104.5\"");
    words_refused(1, "--nx=", "--nx takes a whole number");
    words_refused(1, "--nx=4294967312", "not \"4294967312\"");
    words_refused(1, "--rt=-1", "--rt takes a whole number from 0");
    words_refused(1, "--rt=1,800", "not \"1,800\"");
    words_refused(1, "-t30m", "not \"30m\"");
    words_refused(1, "16 -16 16", "-16 is negative");
    words_refused(1, "--kernels=fast", "one of tuned, strict, reference, stencil, not \"fast\"");
    words_refused(1, "--smoother=level,block", "one or four of auto, level, block, color");
    words_refused(1, "--smoother=level,block,block,block,block", "one or four");
    words_refused(1, "--colors=65", "from 1 to 64");
    words_refused(1, "--block-size=0", "from 1 to");
    words_refused(1, "--dry-run --ranks=0", "from 1 to");
    words_refused(1, "--output=", "--output takes a name");
    words_refused(1, "--isa=an-instruction-set-with-too-long-a-name", "1 to 31 bytes");
    words_refused(1, "--device=\033[2J", "not \"?[2J\"");
    const char *shares[] = {"--memory=0%",   "--memory=101%", "--memory=64", "--memory=64G",
                            "--memory=nan%", "--memory=-5%",  "--memory=%"};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++)
        words_refused(1, shares[i], "such as 25%");
}

static void misplaced_words_are_refused(void **state) {
    (void)state;
    words_refused(1, "--nx", "--nx needs a value");
    words_refused(1, "-t", "--rt needs a value");
    words_refused(1, "--output --json", "--output needs a value");
    words_refused(1, "--json=no", "--json takes no value");
    words_refused(1, "16 16 16 60 2", "fifth number");
    words_refused(1, "16 16 16 --nx=32", "disagrees");
    words_refused(1, "a.dat --dat=b.dat", "disagrees");
    words_refused(1, "a.dat b.dat", "only one can be the input file");
}

static void options_without_effect_are_refused(void **state) {
    (void)state;
    words_refused(1, "--ranks=8", "--ranks works only with --dry-run");
    words_refused(1, "--tune --json", "--json cannot go with --tune");
    words_refused(1, "--tune --dry-run", "--tune cannot go with --dry-run");
    words_refused(1, "--device=gpu --kernels=reference", "only on the CPU");
    words_refused(1, "--kernels=reference --smoother=color",
                  "--smoother=color cannot go with --kernels=reference");
    words_refused(1, "--kernels=stencil --smoother=auto,auto,auto,level", "cannot go with");
    words_refused(1, "--kernels=stencil --block-size=8", "--block-size=8 cannot go with");
    words_refused(1, "--kernels=reference --colors=8", "--colors=8 cannot go with");
    words_refused(1, "--smoother=level --block-size=8", "no level uses the block smoother");
    words_refused(1, "--smoother=color --colors=8", "no level uses the block smoother");
    words_refused(1, "--tune --kernels=stencil", "--tune cannot go with");
    words_refused(1, "--tune --kernels=reference", "--tune cannot go with");
    words_refused(1, "--isa=avx2 --device=gpu", "--isa=avx2 cannot go with");
    words_refused(1, "--isa=avx2 --kernels=reference", "--isa=avx2 cannot go with");
    words_refused(1, "--memory=30% 16 16 16", "--nx=16 cannot go with --memory=30%");
    words_refused(1, "--memory=30% --ny=16", "--ny=16 cannot go with");
    words_refused(1, "--memory=30% --nz=16", "--nz=16 cannot go with");
    words_refused(1, "--memory=30% -n16", "cannot go with --memory");
    words_refused(8, "--memory=30% --pz=1 --zl=16 --zu=32", "--pz=1 cannot go with");
    words_refused(1, "-n32 16 16 16", "all three sides");
    words_accepted(1, "--kernels=reference --smoother=auto --isa=auto --device=auto");
    words_accepted(1, "--kernels=stencil --isa=avx2");
    words_accepted(1, "--block-size=8 --colors=4");
}

static void help_lists_every_option_within_80_columns(void **state) {
    (void)state;
    char *help = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&help, &size);
    config_print_help(stream);
    fclose(stream);
    for (OptionId id = 0; id < OPTIONS; id++) {
        char form[32];
        snprintf(form, sizeof form, " --%s%c", option_table[id].name,
                 option_table[id].kind == VALUE_FLAG ? ' ' : '=');
        assert_holds(help, form);
    }
    assert_holds(help, "tuned (the default), strict, reference, stencil");
    for (char *rest = help; rest;) assert_in_range(strlen(strsep(&rest, "\n")), 0, 80);
    free(help);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_form_gives_the_box),
        scratch_test(missing_side_takes_the_largest),
        scratch_test(defaults_without_a_file),
        scratch_test(method_and_output_options),
        scratch_test(cache_is_a_size_or_auto),
        scratch_test(without_names_techniques),
        scratch_test(options_for_trials_and_clusters),
        scratch_test(command_line_is_kept_as_a_shell_needs_it),
        scratch_test(pz_of_zero_means_no_slabs),
        scratch_test(actions),
        scratch_test(unknown_option_suggests_the_nearest),
        scratch_test(far_misses_get_no_suggestion),
        scratch_test(vendors_options_get_their_counterpart),
        scratch_test(bad_values_are_named),
        scratch_test(misplaced_words_are_refused),
        scratch_test(options_without_effect_are_refused),
        scratch_test(help_lists_every_option_within_80_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
