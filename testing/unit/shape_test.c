#include "../support/config_words.h"

#include "config/process_grid.h"

#include <stdlib.h>

static void default_grids_match_the_reference(void **state) {
    (void)state;
    FILE *table = fopen("testing/data/process-grids.tsv", "r");
    assert_non_null(table);
    char line[80];
    int rows = 0;
    assert_non_null(fgets(line, sizeof line, table));
    for (; fgets(line, sizeof line, table); rows++) {
        char *at = line;
        const ProcessGrid grid = process_grid_default((int)strtol(at, &at, 10));
        assert_int_equal(grid.x, strtol(at, &at, 10));
        assert_int_equal(grid.y, strtol(at, &at, 10));
        assert_int_equal(grid.z, strtol(at, &at, 10));
    }
    fclose(table);
    assert_int_equal(rows, 273);
}

static void assert_grid_holds(int ranks) {
    const ProcessGrid grid = process_grid_default(ranks);
    assert_int_equal((int64_t)grid.x * grid.y * grid.z, ranks);
}

static void default_grid_holds_any_rank_count(void **state) {
    (void)state;
    for (int ranks = 990000; ranks <= 1000000; ranks++) assert_grid_holds(ranks);
    assert_grid_holds(2095133040); /* The most divisors. */
    assert_grid_holds(223092870);  /* The most primes. */
    assert_grid_holds(INT_MAX);
    assert_grid(words_accepted(1000000, "-n16"), 100, 100, 100);
}

static void bad_rank_count_names_counts_that_work(void **state) {
    (void)state;
    words_refused(11, "-n16", "11 x 1 x 1, which is invalid because the ratio");
    words_refused(11, "-n16", "Run 10 or 12 ranks");
    words_refused(1, "-n16 --dry-run --ranks=23", "Run 21 or 24 ranks");
    words_refused(INT_MAX, "-n16", "invalid because the ratio");
    words_accepted(11, "-n16 --dry-run --ranks=12");
}

static void given_grid_must_hold_the_ranks(void **state) {
    (void)state;
    const Config config = words_accepted(4, "-n16 --npx=1 --npy=2 --npz=2");
    assert_grid(config, 1, 2, 2);
    assert_true(config.grid_is_given);
    assert_grid(words_accepted(8, "-n16 --npz=8"), 1, 1, 8);
    assert_grid(words_accepted(4, "-n16 --npx=0 --npy=0 --npz=0 --pz=0 --zl=0 --zu=0"), 2, 2, 1);
    words_refused(4, "-n16 --npx=2 --npy=2 --npz=2", "rank count of 8, but the job has 4");
    words_refused(8, "-n16 --npx=2", "rank count of 2, but the job has 8");
    words_refused(4, "-n16 --npx=4 --npy=0", "at least 1");
    words_refused(4, "-n16 --npx=4 --npy=1073741825", "but the job has 4"); /* 4 in 32 bits. */
    words_refused(9, "-n16 --npy=9", "1 x 9 x 1 is invalid because the ratio");
}

static void bad_side_names_the_nearest(void **state) {
    (void)state;
    words_refused(1, "104 100 104", "ny = 100 is not a multiple of 8");
    words_refused(1, "--nz=100", "nz = 100 is not a multiple of 8");
    words_refused(1, "-n100", "96 and 104");
    words_refused(1, "--nx=8", "smallest legal side is 16");
    words_refused(1, "--nx=0 --ny=16", "nx = 0 is too small");
}

static void box_ratio_stops_at_an_eighth(void **state) {
    (void)state;
    words_accepted(1, "16 128 16");
    words_refused(1, "16 136 16", "16 x 136 x 16 is invalid because the ratio");
}

static void slabs_set_nz(void **state) {
    (void)state;
    const char *forms[] = {"", "--nz=64", "--nz=32"};
    for (int i = 0; i < 3; i++) {
        char words[128];
        snprintf(words, sizeof words, "--nx=48 --ny=48 --npz=3 --pz=1 --zl=64 --zu=32 %s",
                 forms[i]);
        const Domain domain = words_accepted(3, words).domain;
        const Domain expected = {48, 48, 64, 1, 1, 3, 1, 64, 32};
        assert_memory_equal(&domain, &expected, sizeof domain);
    }
    assert_box(words_accepted(8, "--nx=16 --pz=1 --zl=64 --zu=32"), 16, 16, 64, 0);
}

static void bad_slabs_are_refused(void **state) {
    (void)state;
    words_refused(8, "48 48 48 --pz=1 --zl=64 --zu=32", "neither zl = 64 nor zu = 32");
    words_refused(8, "-n16 --pz=1 --zl=16", "all of pz, zl and zu");
    words_refused(8, "-n16 --zl=16 --zu=32", "all of pz, zl and zu");
    words_refused(8, "-n16 --pz=2 --zl=16 --zu=32", "0 < pz < npz");
    words_refused(2, "-n16 --pz=1 --zl=16 --zu=32", "2 x 1 x 1");
    words_refused(8, "-n16 --pz=1 --zl=16 --zu=36", "zu = 36 is not a multiple");
    words_refused(8, "-n16 --pz=1 --zl=16 --zu=136", "invalid because the ratio");
}

static void index_limits(void **state) {
    (void)state;
    words_accepted(158976, "-n432");
    words_accepted(1, "-n1224");
    words_refused(1, "-n1232", "The largest cube has a side of 1224");
    words_refused(1, "-n2147483640", "2^31");
    words_refused(8, "-n1024 --pz=1 --zl=1024 --zu=2048", "2^31");
    words_refused(1000000000, "-n1024", "64 bits");
}

static void a_planned_domain_is_checked_whole(void **state) {
    (void)state;
    Refusal refusal;
    assert_true(config_check_domain(&(Domain){16, 24, 32, 2, 1, 2, 0, 0, 0}, 4, &refusal));
    assert_false(config_check_domain(&(Domain){16, 24, 32, 2, 1, 2, 0, 0, 0}, 2, &refusal));
    assert_false(config_check_domain(&(Domain){16, 20, 32, 2, 1, 2, 0, 0, 0}, 4, &refusal));
    assert_false(config_check_domain(&(Domain){16, 24, 32, 2, 1, 2, 2, 32, 16}, 4, &refusal));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_grids_match_the_reference),
        cmocka_unit_test(default_grid_holds_any_rank_count),
        cmocka_unit_test(bad_rank_count_names_counts_that_work),
        cmocka_unit_test(given_grid_must_hold_the_ranks),
        cmocka_unit_test(bad_side_names_the_nearest),
        cmocka_unit_test(box_ratio_stops_at_an_eighth),
        cmocka_unit_test(slabs_set_nz),
        cmocka_unit_test(bad_slabs_are_refused),
        cmocka_unit_test(index_limits),
        cmocka_unit_test(a_planned_domain_is_checked_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
