/* Usage: threads [SIDE]
 * Measures what one wait costs here. Then, from the real schedules of a cube, models the smoothers'
 * parallel efficiency on more threads than this machine has. */
#include "machine/threads.h"
#include "base/clock.h"
#include "config/config.h"
#include "cpu/cpu.h"
#include "machine/progress.h"
#include "machine/ranks.h"
#include "ordering/choice.h"
#include "problem/problem.h"

#include <stdlib.h>

enum { ROUND_TRIPS = 200000 };

static void bounce(void *context, Team team) {
    Progress *progress = context;
    for (int trip = 1; team.self < 2 && trip <= ROUND_TRIPS; trip++) {
        progress_await(&progress[1 - team.self], trip - 1 + team.self);
        progress_publish(&progress[team.self], trip);
    }
}

static double seconds_per_wait(void) {
    static Progress progress[2];
    const double start = clock_seconds();
    threads_run(bounce, progress);
    return (clock_seconds() - start) / (2.0 * ROUND_TRIPS);
}

/* The whole V-cycle's efficiency weighs each level by the nonzeros that it sweeps. */
static void print_efficiencies(const Problem *problem, Smoother smoother, int threads) {
    double work = 0.0, time = 0.0;
    printf("| %7d | %-8s |", threads, SMOOTHER_NAMES[smoother]);
    for (int level = 0; level < LEVELS; level++) {
        const Matrix *graph = &problem->level[level].matrix;
        Ordering ordering = {graph,
                             texture_create(graph),
                             {smoother, level, VECTOR_GRAIN, threads, .workers = threads}};
        Staging staging = choose_staging(&ordering);
        StageSizes sizes = stage_sizes_create(&staging);
        const double efficiency = sweep_efficiency(&sizes, graph->rows, ordering.request);
        const double swept = (double)graph->start[graph->rows] * (level < LEVELS - 1 ? 5 : 2);
        work += swept;
        time += swept / efficiency;
        printf(" %6.0f%% |", 100 * efficiency);
        stage_sizes_destroy(&sizes);
        staging_destroy(&staging);
        texture_destroy(&ordering.texture);
    }
    printf(" %6.0f%% |\n", 100 * work / time);
}

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    const int side = argc > 1 ? atoi(argv[1]) : 192;
    const Domain domain = {side, side, side, 1, 1, 1, 0, 0, 0};
    Refusal refusal;
    if (!config_check_domain(&domain, ranks_count(), &refusal)) fatal("%s", refusal.text);
    if (threads_count() > 1) printf("One wait takes %.0f ns here.\n", 1e9 * seconds_per_wait());

    Device *device = cpu_create("auto", &refusal);
    Problem *problem = problem_create(device, &domain, stencil_of_hpcg(), true);
    printf("Modelled efficiency of the sweeps at %d^3:\n\n", side);
    printf("| Threads | Smoother | Level 0 | Level 1 | Level 2 | Level 3 | V-cycle |\n"
           "|---|---|---|---|---|---|---|\n");
    for (int threads = 8; threads <= 128; threads *= 4)
        for (Smoother smoother = SMOOTHER_LEVEL; smoother < SMOOTHERS; smoother++)
            print_efficiencies(problem, smoother, threads);
    problem_destroy(problem);
    device->ops->destroy(device);
    ranks_stop();
    return 0;
}
