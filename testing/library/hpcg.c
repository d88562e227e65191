/* HPCG's own problem through the library, with xhpcg's options. It prints a row of residuals.tsv.
 * With --rt above 0, it then runs sets of 50 iterations for that long and prints their raw GFLOP/s,
 * to be held against xhpcg's "Raw Total". The finest level's smoother serves all levels. */
#include "swift_hpcg.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/config.h"
#include "machine/ranks.h"
#include "problem/generator.h"
#include "problem/ownership.h"

#include <string.h>

enum { ITERATIONS = 50 };

/* The library numbers rows rank by rank, where HPCG goes along the whole grid's lines. */
static GlobalRow renumber(const Domain *domain, const GlobalRow *first_of_rank, GlobalRow row) {
    const OwnedRows owned = domain_rows_around(domain, row);
    return first_of_rank[owned.rank] + owned.first_local + (row - owned.first);
}

static swift_hpcg_level make_level(const Domain *domain, int level) {
    GlobalRow *first = memory_allocate(ranks_count() + 1, sizeof *first);
    for (int rank = 0; rank < ranks_count(); rank++)
        first[rank + 1] = first[rank] + box_of_rank(domain, rank, level).rows;
    const Domain grid = domain_of_level(domain, level);
    const Box box = box_of_rank(domain, ranks_self(), level);
    const Box fine = box_of_rank(domain, ranks_self(), level > 0 ? level - 1 : 0);
    const Stencil stencil = stencil_of_hpcg();
    RowPatterns patterns;
    row_patterns_fill(&patterns, &stencil, &box);

    int64_t *start = memory_allocate(box.rows + 1, sizeof *start);
    int64_t *column = memory_allocate(box.rows, DIRECTIONS * sizeof *column);
    double *value = memory_allocate(box.rows, DIRECTIONS * sizeof *value);
    int32_t *injected = memory_allocate(box.rows, sizeof *injected);
    for (Row row = 0; row < box.rows; row++) {
        const RowPattern *pattern = row_pattern(&patterns, &box, box_point(&box, row));
        const GlobalRow global = box_global_row(&box, row);
        for (int entry = 0; entry < pattern->count; entry++) {
            column[start[row] + entry] = renumber(&grid, first, global + pattern->step[entry]);
            value[start[row] + entry] = pattern->value[entry];
        }
        start[row + 1] = start[row] + pattern->count;
        if (level > 0) injected[row] = generate_injected_row(&fine, box_point(&box, row));
    }
    memory_release(first);
    return (swift_hpcg_level){box.rows, start, column, value, injected};
}

static swift_hpcg_solver *make_solver(const Config *config) {
    const Method *method = &config->method;
    char without[256] = "";
    for (Technique technique = 0; technique < TECHNIQUES; technique++)
        if (uses(method->without, technique))
            text_append(without, sizeof without, "%s,", TECHNIQUE_NAMES[technique]);
    const swift_hpcg_options options = {KERNEL_SET_NAMES[method->kernels],
                                        SMOOTHER_NAMES[method->smoother[0]], without};
    swift_hpcg_level levels[LEVELS];
    for (int level = 0; level < LEVELS; level++) levels[level] = make_level(&config->domain, level);
    swift_hpcg_solver *solver;
    swift_hpcg_error error;
    if (swift_hpcg_create(MPI_COMM_WORLD, LEVELS, levels, &options, &solver, &error))
        fatal("%s", error.message);
    for (const swift_hpcg_level *level = levels; level < levels + LEVELS; level++) {
        memory_release((void *)level->start);
        memory_release((void *)level->column);
        memory_release((void *)level->value);
        memory_release((void *)level->injected);
    }
    return solver;
}

static double flops_in_a_set(const Domain *domain) {
    const Box finest = box_of_rank(domain, 0, 0);
    double flops = 4.0 * (double)box_global_rows(&finest) * (3 * ITERATIONS + 1) +
                   2.0 * (double)box_global_nonzeros(&finest) * (ITERATIONS + 1);
    for (int level = 0; level < LEVELS; level++) {
        const Box box = box_of_rank(domain, 0, level);
        flops += ITERATIONS * (level < LEVELS - 1 ? 10.0 : 4.0) * (double)box_global_nonzeros(&box);
    }
    return flops;
}

static swift_hpcg_outcome run_set(swift_hpcg_solver *solver, const double *b, double *x,
                                  double *history) {
    const swift_hpcg_goal goal = {.max_iterations = ITERATIONS, .history = history};
    swift_hpcg_outcome outcome;
    swift_hpcg_error error;
    memset(x, 0, memory_bytes(x));
    if (swift_hpcg_solve(solver, b, x, &goal, &outcome, &error)) fatal("%s", error.message);
    return outcome;
}

int main(int argc, char **argv) {
    ranks_start(&argc, &argv);
    Config config;
    Refusal refusal;
    if (!config_read(&config, argc, argv, ranks_count(), &refusal)) fatal("%s", refusal.text);
    const Domain *domain = &config.domain;
    const Box box = box_of_rank(domain, ranks_self(), 0);
    double *b = memory_allocate(box.rows, sizeof *b), *x = memory_allocate(box.rows, sizeof *x);
    for (Row row = 0; row < box.rows; row++) b[row] = stencil_rhs(&box, box_point(&box, row));
    swift_hpcg_solver *solver = make_solver(&config);
    FILE *screen = ranks_self() == 0 ? stdout : NULL;

    double history[ITERATIONS] = {0}, seconds = 0.0;
    const swift_hpcg_outcome outcome = run_set(solver, b, x, history);
    say(screen, "%dx%dx%d %lld %lld %.15e %.15e %.15e %.15e %.15e\n", domain->npx, domain->npy,
        domain->npz, (long long)box_global_rows(&box), (long long)box_global_nonzeros(&box),
        outcome.initial_norm, history[0], history[4], history[9], history[49]);

    int sets = 0;
    for (const double start = clock_seconds(); seconds < config.seconds; sets++) {
        run_set(solver, b, x, NULL);
        seconds = clock_seconds() - start;
        ranks_reduce(&seconds, 1, REDUCE_MAX);
    }
    if (sets > 0)
        say(screen, "Raw GFLOP/s=%.3f in %d sets, with the smoother %s\n",
            sets * flops_in_a_set(domain) / seconds / 1e9, sets, swift_hpcg_smoother(solver, 0));
    swift_hpcg_destroy(solver);
    memory_release(b);
    memory_release(x);
    ranks_stop();
    return 0;
}
