/* Takes xhpcg's options, and runs a set of one iteration and a set of three on one thread, with no
 * other phase but the two charged ones. traffic.sh runs it under a cache simulation. */
#include "benchmark/system.h"
#include "cpu/cpu.h"
#include "machine/threads.h"

int main(int argc, char **argv) {
    Config config;
    Refusal refusal;
    if (!config_read(&config, argc, argv, 1, &refusal)) fatal("%s", refusal.text);
    threads_set_count(1);
    Device *device = cpu_create(config.instruction_set, &refusal);
    if (!device) fatal("%s", refusal.text);

    System system;
    system_set_up(&system, device, &config);
    system_optimise(&system, &config.method);
    cg_run_set(system.solver, 1);
    cg_run_set(system.solver, 3);
    system_destroy(&system);
    device->ops->destroy(device);
    return 0;
}
