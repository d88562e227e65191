/* Takes xhpcg's options, runs 50 iterations and prints the figures of a row of residuals.tsv. */
#include "config/config.h"
#include "cpu/cpu.h"
#include "machine/ranks.h"
#include "solver/cg.h"

enum { ITERATIONS = 50 };

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    Config config;
    Refusal refusal;
    if (!config_read(&config, argc, argv, ranks_count(), &refusal)) fatal("%s", refusal.text);
    Device *device = cpu_create(config.instruction_set, &refusal);
    if (!device) fatal("%s", refusal.text);
    const Domain *domain = &config.domain;
    Problem *problem =
        problem_create(device, domain, stencil_of_hpcg(), config.method.kernels != KERNELS_STENCIL);
    problem_check(problem);
    Backend *backend = device->ops->create_backend(device, problem, &config.method);
    Solver *solver = solver_create(backend, problem);

    double history[ITERATIONS] = {0};
    const Outcome outcome = cg_solve(solver, (Goal){.rhs = solver_rhs(solver),
                                                    .preconditioned = true,
                                                    .max_iterations = ITERATIONS,
                                                    .history = history});
    const Box *box = &problem->level[0].box;
    if (ranks_self() == 0)
        printf("%dx%dx%d %lld %lld %.15e %.15e %.15e %.15e %.15e\n", domain->npx, domain->npy,
               domain->npz, (long long)box_global_rows(box), (long long)box_global_nonzeros(box),
               outcome.initial_norm, history[0], history[4], history[9], history[49]);

    solver_destroy(solver);
    backend->ops->destroy(backend);
    problem_destroy(problem);
    device->ops->destroy(device);
    ranks_stop();
    return 0;
}
