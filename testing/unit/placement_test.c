#include "../support/scratch_folder.h"

#include "placement/advice.h"
#include "placement/gpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16 };

/* `bindings` has each rank's cores, with spaces between the ranks. Returns the rank count. */
static int make_claims(const char *bindings, int threads, CpuQuota quota, Claim *claim) {
    int ranks = 0;
    for (const char *at = bindings; at; at = strchr(at + 1, ' '))
        claim[ranks++] = (Claim){cpu_set_parse(at + (*at == ' ')), threads, quota};
    return ranks;
}

/* `expected` has "threads hold cores" for each rank, where the hold is @ pinned, ~ confined or
 * ? none. */
static void assert_claims_get(const Claim *claim, int ranks, const char *expected) {
    Share share[MOST_RANKS];
    share_cores(claim, ranks, share);
    char text[512] = "";
    for (int rank = 0; rank < ranks; rank++) {
        char cores[64] = "";
        if (share[rank].hold != HOLD_NONE) cpu_set_format(&share[rank].cores, cores, sizeof cores);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%d%c%s", rank ? " " : "",
                 share[rank].threads, "?~@"[share[rank].hold], cores);
    }
    assert_string_equal(text, expected);
}

static void assert_shares(const char *bindings, int threads, const char *expected) {
    Claim claim[MOST_RANKS];
    assert_claims_get(claim, make_claims(bindings, threads, (CpuQuota){0}, claim), expected);
}

static void unbound_ranks_split_the_node(void **state) {
    (void)state;
    assert_shares("0-127", 0, "128@0-127");
    assert_shares("0-127 0-127", 0, "64@0-63 64@64-127");
    assert_shares("0-3 0-3 0-3 0-3", 0, "1@0 1@1 1@2 1@3");
    /* No rank straddles two sockets of seven cores. */
    assert_shares("0-13 0-13 0-13 0-13", 0, "3@0-2 4@3-6 3@7-9 4@10-13");
}

static void bindings_are_never_widened(void **state) {
    (void)state;
    assert_shares("0 1", 0, "1@0 1@1");
    assert_shares("0-7 8-15 0-7 8-15", 0, "4@0-3 4@8-11 4@4-7 4@12-15");
    assert_shares("2,5,70-71 2,5,70-71", 0, "2@2,5 2@70-71");
    assert_shares("0-3 2-5", 0, "3@0-2 3@3-5");
    assert_shares("0-7 0", 0, "7@1-7 1@0");
}

static void users_thread_count_is_pinned_only_if_it_fills_the_cores(void **state) {
    (void)state;
    assert_shares("0-7 0-7", 4, "4@0-3 4@4-7");
    assert_shares("0-7 0-7", 2, "2~0-3 2~4-7");
    assert_shares("0-7", 1, "1~0-7");
    assert_shares("0-7 0-7 0-7", 2, "2~0-1 2~2-4 2~5-7");
    Claim claim[2];
    make_claims("0-7 0-7", 2, (CpuQuota){0}, claim);
    claim[1].threads = 6;
    assert_claims_get(claim, 2, "2@0-1 6@2-7");
}

static void oversubscribed_ranks_are_left_alone(void **state) {
    (void)state;
    assert_shares("0-1 0-1 0-1", 0, "1? 1? 1?");
    assert_shares("0-7 0-7", 5, "5? 5?");
    assert_shares("0 0 1", 0, "1? 1? 1@1");
}

static void quota_caps_the_threads(void **state) {
    (void)state;
    Claim claim[MOST_RANKS];
    make_claims("0-63 0-63", 0, (CpuQuota){5, 1}, claim);
    assert_claims_get(claim, 2, "2~0-31 3~32-63");
    claim[1].quota.group = 2;
    assert_claims_get(claim, 2, "5~0-31 5~32-63");
    assert_claims_get(claim, make_claims("0-7 0-7", 0, (CpuQuota){1, 1}, claim), "1~0-3 1~4-7");
    assert_claims_get(claim, make_claims("0-7", 0, (CpuQuota){99, 1}, claim), "8@0-7");
}

static void any_bindings_give_disjoint_shares(void **state) {
    (void)state;
    unsigned seed = 7;
    for (int trial = 0; trial < 300; trial++) {
        const int ranks = 1 + rand_r(&seed) % MOST_RANKS;
        Claim claim[MOST_RANKS] = {0};
        CpuSet claimed = {0}, dealt = {0};
        for (int rank = 0; rank < ranks; rank++) {
            const int first = 24 * (rand_r(&seed) % 4), count = 1 << rand_r(&seed) % 7;
            for (int core = 0; core < count; core++) cpu_set_add(&claim[rank].cores, first + core);
            claim[rank].threads = trial % 2 ? rand_r(&seed) % 4 : 0;
            cpu_set_unite(&claimed, &claim[rank].cores);
        }
        Share share[MOST_RANKS];
        share_cores(claim, ranks, share);
        for (int rank = 0; rank < ranks; rank++) {
            CpuSet inside = share[rank].cores;
            cpu_set_intersect(&inside, &claim[rank].cores);
            assert_true(cpu_sets_equal(&inside, &share[rank].cores));
            assert_false(cpu_sets_meet(&inside, &dealt));
            cpu_set_unite(&dealt, &inside);
            assert_in_range(share[rank].threads, 1,
                            share[rank].hold == HOLD_NONE ? 64 : cpu_set_count(&inside));
        }
        assert_true(cpu_sets_equal(&dealt, &claimed));
    }
}

static void long_core_lists_are_cut(void **state) {
    (void)state;
    const CpuSet set = cpu_set_parse("0,2,4,60-130,8191-99999999\n");
    char text[32];
    cpu_set_format(&set, text, sizeof text);
    assert_string_equal(text, "0,2,4,60-130,8191");
    cpu_set_format(&set, text, 12);
    assert_string_equal(text, "0,2,4...");
}

/* For a node of 16 cores. A NULL phrase expects no advice. */
static void assert_advice(const char *seats, int threads, Launch launch, const char *phrase) {
    Claim seat[MOST_RANKS];
    char text[400];
    launch.allowed = cpu_set_parse("0-15");
    advise_on_placement(seat, make_claims(seats, threads, (CpuQuota){0}, seat), &launch, text,
                        sizeof text);
    if (phrase)
        assert_holds(text, phrase);
    else
        assert_string_equal(text, "");
}

static void advice_names_the_remedy(void **state) {
    (void)state;
    const Launch usual = {.job_ranks = 2, .has_mpi = true, .has_openmp = true};
    assert_advice("0-7 8-15", 8, usual, NULL);
    assert_advice("0-7 8-15", 1, usual, NULL);
    assert_advice("0-5 6-11", 6, usual, NULL);
    assert_advice("0 1", 1, usual, "leaves 14 of this node's 16 cores idle");
    assert_advice("0 1", 1, usual, ": mpirun -np 2 --bind-to none xhpcg");
    assert_advice("0-15 0-15", 16, usual, "32 threads outnumber the 16 cores");
    Launch set = usual;
    set.threads_are_set = true;
    assert_advice("0 1", 8, set, "outnumber the cores that they are bound to");
    assert_advice("0 1", 8, set, ": mpirun -np 2 --bind-to none");
    assert_advice("0 1", 1, set, "env -u OMP_NUM_THREADS mpirun");
    set.openmp_binds = true;
    assert_advice("0-7 0-7", 8, set, "env -u OMP_PROC_BIND -u OMP_PLACES mpirun");
    assert_advice("0 1", 1, (Launch){.has_mpi = true}, "ppr:16:node");
    assert_advice("0", 1, (Launch){.has_openmp = true}, "without a binding");
    assert_advice("0", 1, (Launch){0}, NULL);
}

static void advice_counts_only_cores_that_are_paid_for(void **state) {
    (void)state;
    const Launch launch = {cpu_set_parse("0-15"), .has_mpi = true, .has_openmp = true};
    Claim seat[MOST_RANKS];
    char text[400];
    make_claims("0 1 2", 1, (CpuQuota){2, 1}, seat);
    advise_on_placement(seat, 2, &launch, text, sizeof text);
    assert_string_equal(text, "");
    advise_on_placement(seat, 3, &launch, text, sizeof text);
    assert_holds(text, "3 ranks outnumber the 2 cores");
    assert_holds(text, "ppr:2:node");
}

/* `views` has a letter for each GPU that a rank sees: a capital if it is near, or else a small one.
 * `expected` has each rank's GPU and its sharers. */
static void assert_gpus(const char *views, const char *expected) {
    GpuView *view = calloc(MOST_RANKS, sizeof *view);
    int ranks = 1;
    for (const char *at = views; *at; at++) {
        GpuView *last = &view[ranks - 1];
        ranks += *at == ' ';
        if (*at == ' ') continue;
        last->distance[last->count] = *at >= 'a';
        last->gpu[last->count++].uuid[0] = (char)(*at >= 'a' ? *at - 'a' + 'A' : *at);
    }
    GpuShare share[MOST_RANKS];
    share_gpus(view, ranks, share);
    char text[128] = "";
    for (int rank = 0; rank < ranks; rank++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s%d", rank ? " " : "",
                 share[rank].index < 0 ? "-" : view[rank].gpu[share[rank].index].uuid,
                 share[rank].sharers);
    free(view);
    assert_string_equal(text, expected);
}

static void ranks_spread_over_the_nearest_gpus(void **state) {
    (void)state;
    assert_gpus("abcd abcd abcd abcd", "A1 B1 C1 D1");
    assert_gpus("abCD abCD ABcd ABcd", "C1 D1 A1 B1");
    assert_gpus("ABcd ABcd ABcd ABcd abCD abCD abCD abCD", "A2 B2 A2 B2 C2 D2 C2 D2");
    assert_gpus("ABcd ABcd ABcd abCD", "A1 B1 D1 C1");
    assert_gpus("Ab Ab Ab", "A2 B1 A2");
}

static void ranks_may_see_different_gpus(void **state) {
    (void)state;
    assert_gpus("A B C", "A1 B1 C1");
    assert_gpus("A A", "A2 A2");
    assert_gpus("ab ba", "A1 B1");
    assert_gpus("Ab a", "B1 A1");
    assert_gpus("A ", "A1 -0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unbound_ranks_split_the_node),
        cmocka_unit_test(bindings_are_never_widened),
        cmocka_unit_test(users_thread_count_is_pinned_only_if_it_fills_the_cores),
        cmocka_unit_test(oversubscribed_ranks_are_left_alone),
        cmocka_unit_test(quota_caps_the_threads),
        cmocka_unit_test(any_bindings_give_disjoint_shares),
        cmocka_unit_test(long_core_lists_are_cut),
        cmocka_unit_test(advice_names_the_remedy),
        cmocka_unit_test(advice_counts_only_cores_that_are_paid_for),
        cmocka_unit_test(ranks_spread_over_the_nearest_gpus),
        cmocka_unit_test(ranks_may_see_different_gpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
