/* Takes xhpcg's options and times its kernels in a few seconds, without the untimed phases: for
 * each account, the best of several short sets. For work on the kernels; it is not a rating. */
#include "benchmark/system.h"
#include "cpu/cpu.h"

#include <math.h>

enum { ITERATIONS = 3, SETS = 6 };

static void time_accounts(const System *system, double best[ACCOUNTS]) {
    Device *device = system->problem->device;
    for (int set = 0; set < SETS; set++) {
        double seconds[ACCOUNTS], total = 0.0;
        device->ops->take_times(device, seconds);
        system_run_set(system, ITERATIONS, &total);
        device->ops->take_times(device, seconds);
        ranks_reduce(seconds, ACCOUNTS, REDUCE_MAX);
        for (int account = 0; account < ACCOUNTS; account++) {
            /* A set opens with one more product. */
            const double each = seconds[account] / (ITERATIONS + (account == ACCOUNT_SPMV));
            best[account] = set == 0 ? each : fmin(best[account], each);
        }
    }
}

static void print_accounts(const System *system, const double seconds[ACCOUNTS]) {
    static const char *const NAME[ACCOUNTS] = {"",     "dot",  "reduce", "waxpby", "spmv",
                                               "mg 0", "mg 1", "mg 2",   "mg 3"};
    double bytes[ACCOUNTS], total = 0.0;
    solver_traffic(system->solver, bytes);
    for (int account = ACCOUNT_WAXPBY; account < ACCOUNTS; account++)
        printf("%s %.2f ms %.1f GB/s | ", NAME[account], 1e3 * seconds[account],
               ranks_count() * bytes[account] / seconds[account] / 1e9);
    for (int account = ACCOUNT_DOT; account < ACCOUNTS; account++) total += seconds[account];
    printf("iteration %.2f ms\n", 1e3 * total);
}

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    Config config;
    Refusal refusal;
    if (!config_read(&config, argc, argv, ranks_count(), &refusal)) fatal("%s", refusal.text);
    Node *node = node_create();
    Placement *placement = placement_create(node);
    Device *device = cpu_create(config.instruction_set, &refusal);
    if (!device) fatal("%s", refusal.text);
    device->cache_per_thread = placement_cache(placement);

    System system;
    const double setup = system_set_up(&system, device, &config);
    const double optimise = system_optimise(&system, &config.method);
    double seconds[ACCOUNTS];
    time_accounts(&system, seconds);
    if (ranks_self() == 0) {
        printf("set-up %.3f + %.3f s | ", setup, optimise);
        print_accounts(&system, seconds);
    }
    system_destroy(&system);
    device->ops->destroy(device);
    placement_destroy(placement);
    node_destroy(node);
    ranks_stop();
    return 0;
}
