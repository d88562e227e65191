/* The verdicts on nodes and on the speed, from figures alone. */
#include "base/memory.h"
#include "benchmark/survey.h"
#include "benchmark/trend.h"
#include "report/health_section.h"
#include "support/random.h"
#include "support/scratch_folder.h"

#include <stdlib.h>
#include <string.h>

enum { SETS = 80 };

/* Sound nodes after 80 s of sets, whose figures scatter by up to this fraction. */
static Vitals *cluster(int nodes, double noise, uint64_t seed) {
    Vitals *all = memory_allocate((size_t)nodes, sizeof *all);
    for (Vitals *node = all; node < all + nodes; node++) {
        snprintf(node->host.text, sizeof node->host.text, "n%d", (int)(node - all));
        const double own = 1e-8 * (1.0 + noise * random_signed(&seed));
        for (int period = 0; period < PERIODS; period++) {
            node->period_pace[period] = own * (1.0 + noise * random_signed(&seed));
            node->pace += node->period_pace[period] / PERIODS;
        }
        node->compute_seconds = 70.0 * node->pace / 1e-8;
        node->stream_rate = 1e10 * (1.0 + noise * random_signed(&seed));
        node->core_rate = 1e9 * (1.0 + noise * random_signed(&seed));
        node->link_rate = 2e10 * (1.0 + noise * random_signed(&seed));
    }
    return all;
}

static void slow_down(Vitals *node, double factor, int first_period, int last_period) {
    for (int period = first_period; period <= last_period; period++) {
        const double more = (factor - 1.0) * node->period_pace[period];
        node->period_pace[period] += more;
        node->compute_seconds *= 1.0 + more / PERIODS / node->pace;
        node->pace += more / PERIODS;
    }
}

/* Takes the nodes. Each phrase must stand in the section, in this order. */
static void expect_section(Vitals *node, int nodes, const char *const *phrases) {
    Set sets[SETS];
    for (int set = 0; set < SETS; set++) sets[set] = (Set){.seconds = 1.0};
    Result result = {.effort = {.sets = SETS, .timed_seconds = SETS},
                     .sets = sets,
                     .health = health_judge(node, nodes)};
    Tree *report = tree_create("");
    add_health_section(report, &result);
    char text[4096];
    FILE *stream = fmemopen(text, sizeof text, "w");
    tree_write(report, stream);
    fclose(stream);
    for (const char *rest = text; *phrases; rest = strstr(rest, *phrases++))
        assert_holds(rest, *phrases);
    tree_destroy(report);
    health_destroy(&result.health);
    memory_release(node);
}

#define EXPECT(node, nodes, ...) expect_section(node, nodes, (const char *[]){__VA_ARGS__, NULL})

static void sound_nodes_name_nobody(void **state) {
    (void)state;
    static const int sizes[] = {1, 2, 3, 4, 8, 64, 1000};
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
        for (uint64_t seed = 0; seed < 20; seed++)
            EXPECT(cluster(sizes[size], sizes[size] < 64 ? 0.04 : 0.2, seed), sizes[size],
                   "Suspect=none\n", "Speed=steady\n");
}

static void each_cause_is_told_from_the_others(void **state) {
    (void)state;
    Vitals *node = cluster(100, 0.01, 1);
    node[7].link_rate /= 2.0;
    slow_down(&node[20], 1.2, 0, PERIODS - 1);
    slow_down(&node[30], 1.3, 0, PERIODS - 1);
    node[30].stream_rate /= 1.33;
    slow_down(&node[40], 1.6, 3, 4);
    /* Short of CPU time, which slows everything that it does. */
    slow_down(&node[99], 3.0, 0, PERIODS - 1);
    node[99].stream_rate /= 3.0, node[99].core_rate /= 3.0, node[99].link_rate /= 3.0;
    EXPECT(node, 100, "Suspect=n99: compute, ", "Suspect=n7: network, ", "Suspect=n40: compute, ",
           "between 30 s and 50 s", "Suspect=n30: memory, ", "Suspect=n20: compute, ",
           "Suspect nodes=5\n");
}

static double next_number(FILE *stream) {
    char word[32];
    assert_int_equal(fscanf(stream, "%31s ", word), 1);
    return strtod(word, NULL);
}

static void read_node(Vitals *node, FILE *stream) {
    node->compute_seconds = next_number(stream);
    node->pace = next_number(stream);
    node->stream_rate = 1e9 * next_number(stream);
    node->core_rate = 1e9 * next_number(stream);
    node->link_rate = 1e9 * next_number(stream);
    for (int period = 0; period < PERIODS; period++)
        node->period_pace[period] = next_number(stream);
    for (int period = 0; period < PERIODS; period++)
        node->period_demand[period] = next_number(stream);
}

static void recorded_runs_get_the_right_verdicts(void **state) {
    (void)state;
    enum { HOSTS = 4 };
    FILE *stream = fopen("testing/data/recorded-nodes.txt", "r");
    assert_non_null(stream);
    int runs = 0;
    for (char line[128]; fgets(line, sizeof line, stream);) {
        if (line[0] == '#') continue;
        Vitals *node = memory_allocate(HOSTS, sizeof *node);
        for (int host = 0; host < HOSTS; host++) {
            snprintf(node[host].host.text, sizeof node->host.text, "node%d", host + 1);
            read_node(&node[host], stream);
        }
        line[strcspn(line, "\n")] = '\0';
        EXPECT(node, HOSTS, line, strcmp(line, "none") == 0 ? "nodes=0" : "nodes=1");
        runs++;
    }
    fclose(stream);
    assert_int_equal(runs, 10);
}

static void of_two_nodes_the_slower_is_named(void **state) {
    (void)state;
    for (int sick = 0; sick < 2; sick++) {
        Vitals *node = cluster(2, 0.01, 1);
        slow_down(&node[sick], 1.5, 0, PERIODS - 1);
        EXPECT(node, 2, sick ? "Suspect=n1: compute" : "Suspect=n0: compute", "Suspect nodes=1\n");
    }
}

static void an_interruption_of_a_short_run_names_nobody(void **state) {
    (void)state;
    Vitals *node = cluster(4, 0.01, 1);
    slow_down(&node[2], 3.0, 0, PERIODS - 1);
    node[2].compute_seconds = 0.03;
    EXPECT(node, 4, "Suspect=none\n");
}

static void the_worst_few_of_many_are_named(void **state) {
    (void)state;
    enum { NODES = 100000 };
    Vitals *node = cluster(NODES, 0.02, 1);
    for (int sick = 1; sick <= 9; sick++)
        slow_down(&node[sick * 4 % 9 * 1000], 1.0 + sick, 0, PERIODS - 1);
    EXPECT(node, NODES, "=n0:", "=n5000:", "=n1000:", "=n6000:", "=n2000:", "node\nHealth::Speed",
           "Suspect nodes=9\n");
    assert_true(sizeof(Vitals) + sizeof(Verdict) < 400);
}

static Trend trend_with(double noise, double factor, int first_set, int last_set) {
    uint64_t seed = 1;
    Set sets[SETS];
    for (int set = 0; set < SETS; set++)
        sets[set].seconds = (1.0 + noise * random_signed(&seed)) *
                            (set >= first_set && set <= last_set ? factor : 1.0);
    return trend_of(sets, SETS);
}

static void drift_and_outliers_are_told_from_noise(void **state) {
    (void)state;
    const Trend noisy = trend_with(0.3, 1.0, 0, 0), spell = trend_with(0.02, 2.0, 30, 39),
                throttled = trend_with(0.02, 1.1, 45, SETS);
    assert_true(noisy.is_known && !noisy.has_drifted && noisy.outliers == 0);
    assert_true(!spell.has_drifted && spell.outliers == 10);
    assert_true(throttled.has_drifted && throttled.outliers == 0);
    assert_in_range((int)(100 * throttled.drift), 8, 12);
    assert_false(trend_of(&(Set){.seconds = 1.0}, 1).is_known);
}

/* Two ranks meet only when each is next on the other's list. */
static void expect_all_partners_to_meet(Domain domain) {
    enum { MOST_RANKS = 5 * 5 * 5 };
    const int ranks = domain.npx * domain.npy * domain.npz;
    int partner[MOST_RANKS][MOST_PARTNERS], count[MOST_RANKS], met[MOST_RANKS] = {0};
    for (int rank = 0; rank < ranks; rank++)
        count[rank] = survey_partners(&domain, rank, partner[rank]);
    for (int step = 0; step < 2 * MOST_PARTNERS; step++)
        for (int rank = 0; rank < ranks; rank++) {
            if (met[rank] == count[rank]) continue;
            const int other = partner[rank][met[rank]];
            assert_true(other >= 0 && other < ranks && other != rank);
            if (met[other] < count[other] && partner[other][met[other]] == rank)
                met[rank]++, met[other]++;
        }
    for (int rank = 0; rank < ranks; rank++)
        assert_true(met[rank] == count[rank] && count[rank] >= (ranks > 2 ? 2 : ranks - 1));
}

static void the_link_trial_cannot_hang(void **state) {
    (void)state;
    for (int grid = 0; grid < 5 * 5 * 5; grid++)
        expect_all_partners_to_meet(
            (Domain){.npx = 1 + grid % 5, .npy = 1 + grid / 5 % 5, .npz = 1 + grid / 25});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_nodes_name_nobody),
        cmocka_unit_test(each_cause_is_told_from_the_others),
        cmocka_unit_test(recorded_runs_get_the_right_verdicts),
        cmocka_unit_test(of_two_nodes_the_slower_is_named),
        cmocka_unit_test(an_interruption_of_a_short_run_names_nobody),
        cmocka_unit_test(the_worst_few_of_many_are_named),
        cmocka_unit_test(drift_and_outliers_are_told_from_noise),
        cmocka_unit_test(the_link_trial_cannot_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
