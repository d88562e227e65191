#include "../support/scratch_folder.h"

#include "placement/advice.h"
#include "placement/gpus.h"
#include "placement/speeds.h"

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
    CoreShare share[MOST_RANKS];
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

static void shares_stay_within_the_bindings(void **state) {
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
        CoreShare share[MOST_RANKS];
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

/* On a node of 16 cores, with one hardware thread each. */
static Seating make_seating(const char *seats, int threads, CpuQuota quota, Claim *seat) {
    const int ranks = make_claims(seats, threads, quota, seat);
    return (Seating){.ranks = ranks,
                     .seat = seat,
                     .allowed = cpu_set_parse("0-15"),
                     .is_stacked = claims_are_crowded(seat, ranks)};
}

static Advice advice_for(const char *seats, int threads, Launch launch) {
    Claim seat[MOST_RANKS];
    const Seating seating = make_seating(seats, threads, (CpuQuota){0}, seat);
    return advise_on_placement(&seating, &launch);
}

/* A NULL phrase expects no advice. */
static void assert_advice(const char *seats, int threads, Launch launch, const char *phrase) {
    const Advice advice = advice_for(seats, threads, launch);
    if (phrase)
        assert_holds(advice.text, phrase);
    else
        assert_string_equal(advice.text, "");
}

static const Launch USUAL = {.launcher = LAUNCHER_OPEN_MPI,
                             .job_ranks = 8,
                             .job_nodes = 4,
                             .hardware_threads = 32,
                             .has_mpi = true,
                             .has_openmp = true};

static void advice_names_the_remedy(void **state) {
    (void)state;
    assert_advice("0-7 8-15", 8, USUAL, NULL);
    assert_advice("0-5 6-11", 6, USUAL, NULL);
    assert_advice("0 1", 1, USUAL, "The binding leaves 14 of the node's 16 cores idle");
    assert_advice("0-15 0-15", 16, USUAL, "32 threads outnumber the 16 cores");
    Launch set = USUAL;
    set.threads_are_set = true;
    assert_advice("0-7 8-15", 1, set, "OMP_NUM_THREADS leaves 14 of the node's 16 cores idle");
    assert_advice("0 1", 8, set, "outnumber the cores that they are bound to");
    assert_advice("0 1", 8, set, ": mpirun -np 8 ");
    assert_advice("0 1", 1, set, "env -u OMP_NUM_THREADS mpirun");
    assert_advice("0-15 0-15", 16, set, "env -u OMP_NUM_THREADS mpirun");
    set.openmp_binds = true;
    assert_advice("0-7 0-7", 8, set, "env -u OMP_PROC_BIND -u OMP_PLACES mpirun");
    Launch threadless = USUAL;
    threadless.has_openmp = false;
    assert_advice("0 1", 1, threadless, "-np 64 --map-by ppr:16:node");
    assert_advice("0", 1, (Launch){LAUNCHER_NONE, .has_openmp = true}, "without a binding: xhpcg");
    assert_advice("0", 1, (Launch){.launcher = LAUNCHER_NONE}, NULL);
}

static void launch_line_suits_the_launcher_and_keeps_the_nodes(void **state) {
    (void)state;
    Launch launch = USUAL;
    assert_advice("0 1", 1, launch, ": mpirun -np 8 --map-by ppr:2:node --bind-to none xhpcg");
    launch.launcher = LAUNCHER_HYDRA;
    assert_advice("0 1", 1, launch, ": I_MPI_PIN=off mpiexec -n 8 -ppn 2 xhpcg");
    launch.launcher = LAUNCHER_SLURM;
    assert_advice("0 1", 1, launch,
                  ": srun --ntasks=8 --ntasks-per-node=2 --cpus-per-task=16 --cpu-bind=none xhpcg");
    launch.launcher = LAUNCHER_PALS;
    assert_advice("0 1", 1, launch, "Start 2 ranks on each node, without a binding.");
}

static void only_crowding_beside_idle_cores_is_ruinous(void **state) {
    (void)state;
    assert_true(advice_for("0 1", 8, USUAL).is_ruinous);
    assert_true(advice_for("0 1", 64, USUAL).is_ruinous);
    assert_false(advice_for("0-15 0-15", 16, USUAL).is_ruinous);
    assert_false(advice_for("0 1", 1, USUAL).is_ruinous);
}

static void advice_counts_only_cores_that_are_paid_for_and_fast(void **state) {
    (void)state;
    Claim seat[MOST_RANKS];
    Seating seating = make_seating("0 1", 1, (CpuQuota){2, 1}, seat);
    assert_string_equal(advise_on_placement(&seating, &USUAL).text, "");
    seating = make_seating("0 1 2", 1, (CpuQuota){2, 1}, seat);
    const Advice advice = advise_on_placement(&seating, &USUAL);
    assert_holds(advice.text, "3 ranks outnumber the 2 cores");
    assert_holds(advice.text, "ppr:2:node");
    seating = make_seating("0-7", 8, (CpuQuota){0}, seat);
    seating.slow = cpu_set_parse("8-15");
    assert_string_equal(advise_on_placement(&seating, &USUAL).text, "");
}

static bool moves(const char *seats, const char *reaches, int threads, bool is_stacked) {
    Claim seat[MOST_RANKS], wider[MOST_RANKS];
    Seating seating = make_seating(seats, threads, (CpuQuota){0}, seat);
    seating.is_stacked = is_stacked;
    make_claims(reaches, threads, (CpuQuota){0}, wider);
    return seating_gains_from(&seating, wider);
}

static void threads_move_only_from_crowded_cores_to_more(void **state) {
    (void)state;
    assert_true(moves("0-7 0-7", "0-15 0-15", 8, true));
    assert_true(moves("0 1", "0-15 0-15", 64, true));
    assert_false(moves("0 1", "0-15 0-15", 1, false));
    assert_false(moves("0 1", "0-1 0-1", 8, true));
    /* Two threads on each core's two hardware threads. */
    assert_true(moves("0-3", "0-15", 8, false));
    assert_false(moves("0-6 8-14", "0-15 0-15", 14, false));
}

/* `cores` has a letter for each: Performance, one that Boosts higher, Efficiency, or Low-power. */
static void assert_speeds(const char *cores, const char *bindings, int threads,
                          const char *expected) {
    static const char letters[] = "PBEL";
    static const CoreKind kinds[] = {
        {1024, 5000, false}, {1024, 5300, false}, {1024, 4000, true}, {1024, 2400, true}};
    Core core[32];
    Topology topology = {.core = core};
    for (; *cores; cores++) core[topology.cores++].kind = kinds[strchr(letters, *cores) - letters];
    Claim claim[MOST_RANKS];
    const int ranks = make_claims(bindings, threads, (CpuQuota){0}, claim);
    drop_slow_cores(&topology, claim, ranks);
    assert_claims_get(claim, ranks, expected);
}

static void slow_cores_are_used_only_if_they_add_speed(void **state) {
    (void)state;
    assert_speeds("PPPPPPPPEEEE", "0-11", 0, "8@0-7");
    assert_speeds("PPPPPPPPEEEE", "0-11 0-11", 0, "4@0-3 4@4-7");
    assert_speeds("PPEEEEEEEE", "0-9", 0, "10@0-9");
    assert_speeds("PPPPEEEEEEEELL", "0-13", 0, "12@0-11");
    assert_speeds("PPEEEEEEEE", "0-9", 2, "2@0-1");
    assert_speeds("PPPPPPPPEEEE", "0-11", 12, "12@0-11");
    assert_speeds("PPPPEE", "0-3 4-5", 0, "4@0-3 2@4-5");
    assert_speeds("PBPBPPPP", "0-7", 1, "1~0-7");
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
        cmocka_unit_test(shares_stay_within_the_bindings),
        cmocka_unit_test(users_thread_count_is_pinned_only_if_it_fills_the_cores),
        cmocka_unit_test(oversubscribed_ranks_are_left_alone),
        cmocka_unit_test(quota_caps_the_threads),
        cmocka_unit_test(any_bindings_give_disjoint_shares),
        cmocka_unit_test(long_core_lists_are_cut),
        cmocka_unit_test(advice_names_the_remedy),
        cmocka_unit_test(launch_line_suits_the_launcher_and_keeps_the_nodes),
        cmocka_unit_test(only_crowding_beside_idle_cores_is_ruinous),
        cmocka_unit_test(advice_counts_only_cores_that_are_paid_for_and_fast),
        cmocka_unit_test(threads_move_only_from_crowded_cores_to_more),
        cmocka_unit_test(slow_cores_are_used_only_if_they_add_speed),
        cmocka_unit_test(ranks_spread_over_the_nearest_gpus),
        cmocka_unit_test(ranks_may_see_different_gpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
