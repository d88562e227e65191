/* The library against plain loops over the whole matrix, on up to 8 ranks. */
#include "random_system.h"

#include "base/method.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITERATIONS = 5 };

typedef struct {
    double at[ROWS];
} Vector;

typedef struct {
    const RandomSystem *system;
    int levels;
    swift_hpcg_options options;
    const double *diagonal; /* If not NULL, it stands in for level 0's. */
    swift_hpcg_solver *solver;
} Case;

static double value_at(const Case *test, int level, int row, int64_t entry) {
    const RandomLevel *matrix = &test->system->level[level];
    const bool replaced = level == 0 && test->diagonal && matrix->column[entry] == row;
    return replaced ? test->diagonal[row] : matrix->value[entry];
}

static Vector multiply(const Case *test, int level, Vector x) {
    const RandomLevel *matrix = &test->system->level[level];
    Vector y = {0};
    for (int row = 0; row < matrix->rows; row++)
        for (int64_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            y.at[row] += value_at(test, level, row, entry) * x.at[matrix->column[entry]];
    return y;
}

/* Each rank sweeps its own rows forward and back, and sees the others' as they were before. */
static Vector smooth(const Case *test, int level, Vector r, Vector before) {
    const RandomLevel *matrix = &test->system->level[level];
    Vector x = before;
    for (int rank = 0; rank < test->system->ranks; rank++) {
        const int first = matrix->first[rank], end = matrix->first[rank + 1], rows = end - first;
        for (int turn = 0; turn < 2 * rows; turn++) {
            const int row = first + (turn < rows ? turn : 2 * rows - 1 - turn);
            double sum = r.at[row], diagonal = 0.0;
            for (int64_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
                const int64_t column = matrix->column[entry];
                const double value = value_at(test, level, row, entry);
                if (column == row)
                    diagonal = value;
                else
                    sum -= value * (column >= first && column < end ? x.at : before.at)[column];
            }
            x.at[row] = sum / diagonal;
        }
    }
    return x;
}

static Vector add(Vector y, double factor, Vector x) {
    for (int row = 0; row < ROWS; row++) y.at[row] += factor * x.at[row];
    return y;
}

static double dot(Vector x, Vector y) {
    double sum = 0.0;
    for (int row = 0; row < ROWS; row++) sum += x.at[row] * y.at[row];
    return sum;
}

static Vector cycle(const Case *test, int level, Vector r) {
    Vector x = smooth(test, level, r, (Vector){0}), coarse = {0};
    if (level >= LEVELS - 1 || level == test->levels - 1) return x;
    const RandomLevel *next = &test->system->level[level + 1];
    const Vector residual = add(r, -1.0, multiply(test, level, x));
    for (int row = 0; row < next->rows; row++) coarse.at[row] = residual.at[next->injected[row]];
    coarse = cycle(test, level + 1, coarse);
    for (int row = 0; row < next->rows; row++) x.at[next->injected[row]] += coarse.at[row];
    return smooth(test, level, r, x);
}

static Vector solve(const Case *test, Vector b, Vector x, swift_hpcg_goal goal) {
    Vector r = add(b, -1.0, multiply(test, 0, x)), p = {0};
    const double initial_norm = sqrt(dot(r, r));
    double previous_rz = 1.0;
    for (int iteration = 0; iteration < goal.max_iterations; iteration++) {
        const Vector z = goal.unpreconditioned ? r : cycle(test, 0, r);
        const double rz = dot(r, z);
        p = add(z, rz / previous_rz, p);
        const Vector q = multiply(test, 0, p);
        const double alpha = rz / dot(p, q);
        x = add(x, alpha, p);
        r = add(r, -alpha, q);
        goal.history[iteration] = sqrt(dot(r, r)) / initial_norm;
        previous_rz = rz;
    }
    return x;
}

static Vector random_vector(uint64_t seed) {
    Vector x;
    for (int row = 0; row < ROWS; row++) x.at[row] = random_signed(&seed);
    return x;
}

static double *own(const Case *test, Vector *whole) {
    const RandomSystem *system = test->system;
    return system->own[0].rows ? whole->at + system->level[0].first[system->rank] : NULL;
}

static void expect_close(const Case *test, const char *what, double found, double expected,
                         double margin) {
    expect(fabs(found - expected) <= margin,
           "%s is %.17g, not %.17g: %d levels, %s, %s, without %s", what, found, expected,
           test->levels, test->options.kernels, test->options.smoother, test->options.without);
}

static void expect_same(const Case *test, const char *what, Vector found, Vector expected) {
    for (int row = 0; row < test->system->own[0].rows; row++)
        expect_close(test, what, own(test, &found)[row], own(test, &expected)[row], 1e-11);
}

static void expect_success(swift_hpcg_status status, const swift_hpcg_error *error) {
    expect(status == SWIFT_HPCG_OK && !error->message[0], "Status %d: %s", status, error->message);
}

static void check_multiply(const Case *test) {
    swift_hpcg_error error;
    Vector x = random_vector(1), y = {0};
    expect_success(swift_hpcg_multiply(test->solver, own(test, &x), own(test, &y), &error), &error);
    expect_same(test, "A x", y, multiply(test, 0, x));
}

static void check_precondition(const Case *test) {
    swift_hpcg_error error;
    Vector r = random_vector(2), z = r;
    expect_success(swift_hpcg_precondition(test->solver, own(test, &z), own(test, &z), &error),
                   &error);
    expect_same(test, "MG(r)", z, cycle(test, 0, r));
}

static void check_solve(const Case *test, bool unpreconditioned) {
    double history[ITERATIONS], expected[ITERATIONS];
    swift_hpcg_goal goal = {0.0, ITERATIONS, unpreconditioned, expected};
    Vector b = random_vector(3), x = random_vector(4);
    const Vector solution = solve(test, b, x, goal);
    swift_hpcg_outcome outcome;
    swift_hpcg_error error;
    goal.history = history;
    expect_success(
        swift_hpcg_solve(test->solver, own(test, &b), own(test, &x), &goal, &outcome, &error),
        &error);
    expect_same(test, "x", x, solution);
    expect(outcome.iterations == ITERATIONS && !outcome.converged, "CG stopped early.");
    for (int iteration = 0; iteration < ITERATIONS; iteration++)
        expect_close(test, "The residual", history[iteration], expected[iteration],
                     1e-8 * expected[iteration] + 1e-15);
}

static void check_in_natural_order(const Case *test) {
    check_multiply(test);
    check_precondition(test);
    check_solve(test, false);
    check_solve(test, true);
}

static void check_diagonals(Case *test) {
    swift_hpcg_error error;
    for (int seed = 5; seed < 7; seed++) {
        Vector diagonal = random_vector(seed);
        for (int row = 0; row < ROWS; row++) diagonal.at[row] = 400 + 100 * diagonal.at[row];
        Vector lent = diagonal;
        expect_success(swift_hpcg_set_diagonal(test->solver, own(test, &lent), &error), &error);
        memset(&lent, 0, sizeof lent);
        test->diagonal = diagonal.at;
        check_in_natural_order(test);
    }
    expect_success(swift_hpcg_set_diagonal(test->solver, NULL, &error), &error);
    test->diagonal = NULL;
    check_precondition(test);
}

/* A reordered sweep has other arithmetic, but must find the same solution, and sooner than none. */
static void check_convergence(const Case *test) {
    const Vector solution = random_vector(7);
    Vector b = multiply(test, 0, solution);
    swift_hpcg_outcome outcome[2];
    swift_hpcg_error error;
    for (int plain = 0; plain < 2; plain++) {
        Vector x = {0};
        const swift_hpcg_goal goal = {1e-15, ROWS, plain, NULL};
        expect_success(swift_hpcg_solve(test->solver, own(test, &b), own(test, &x), &goal,
                                        &outcome[plain], &error),
                       &error);
        expect_same(test, "The solution", x, solution);
    }
    expect(outcome[0].converged && 2 * outcome[0].iterations < outcome[1].iterations,
           "%d iterations with MG, and %d without.", outcome[0].iterations, outcome[1].iterations);
}

static Case open_case(const RandomSystem *system, int levels, swift_hpcg_options options) {
    Case test = {system, levels, options, NULL, NULL};
    swift_hpcg_error error;
    expect_success(swift_hpcg_create(system->communicator, levels, system->own, &options,
                                     &test.solver, &error),
                   &error);
    return test;
}

static void check_natural_case(const RandomSystem *system, int levels, const char *kernels,
                               const char *without) {
    Case test = open_case(system, levels, (swift_hpcg_options){kernels, "level", without});
    check_in_natural_order(&test);
    if (!without[0]) check_diagonals(&test);
    swift_hpcg_destroy(test.solver);
}

static void check_reordered_case(const RandomSystem *system, const char *smoother) {
    const Case test = open_case(system, LEVELS, (swift_hpcg_options){"tuned", smoother, ""});
    const char *taken = swift_hpcg_smoother(test.solver, 0);
    expect((strcmp(taken, smoother) == 0) == (strcmp(smoother, "auto") != 0), "It took %s.", taken);
    check_multiply(&test);
    check_convergence(&test);
    swift_hpcg_destroy(test.solver);
}

static void expect_row_lengths(const RandomLevel *level, int longest) {
    int64_t least = ROWS, most = 0;
    for (int row = 0; row < level->rows; row++) {
        const int64_t length = level->start[row + 1] - level->start[row];
        least = length < least ? length : least;
        most = length > most ? length : most;
    }
    expect(least == 1 && most == longest, "Rows have %d to %d entries.", (int)least, (int)most);
}

/* Two solvers at once, the second on half of the ranks and in reverse order. */
static void check_own_communicator(const RandomSystem *whole, int longest) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, whole->rank % 2, -whole->rank, &half);
    RandomSystem *system = random_system_create(half, 3 + whole->rank % 2, longest, false);
    const swift_hpcg_options options = {"tuned", "level", ""};
    const Case outer = open_case(whole, LEVELS, options), inner = open_case(system, 2, options);
    MPI_Comm_free(&half);
    check_in_natural_order(&inner);
    check_in_natural_order(&outer);
    swift_hpcg_destroy(inner.solver);
    swift_hpcg_destroy(outer.solver);
    free(system);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int longest = argc > 1 ? atoi(argv[1]) : LONGEST_ROW;
    RandomSystem *system = random_system_create(MPI_COMM_WORLD, 1, longest, false);
    expect_row_lengths(&system->level[0], longest);
    for (int levels = LEVELS; levels > 0; levels--) check_natural_case(system, levels, "tuned", "");
    check_natural_case(system, LEVELS, "strict", "");
    for (const char *const *name = TECHNIQUE_NAMES; *name; name++)
        check_natural_case(system, LEVELS, "tuned", *name);
    check_own_communicator(system, longest);
    free(system);

    system = random_system_create(MPI_COMM_WORLD, 2, longest, true);
    for (const char *const *name = SMOOTHER_NAMES; *name; name++)
        check_reordered_case(system, *name);
    if (system->rank == 0) printf("The library matches plain loops on %d ranks.\n", system->ranks);
    free(system);
    MPI_Finalize();
    return 0;
}
