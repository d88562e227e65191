/* Solves Poisson's equation on a square with swift-hpcg's library, on any number of ranks.
 *
 *     cc poisson.c $(pkg-config --cflags --libs swift-hpcg) -o poisson
 *     mpirun -np 3 ./poisson
 */
#include <swift_hpcg.h>

#include <stdio.h>

enum { SIDE = 64, POINTS = SIDE * SIDE, STENCIL = 5, MAX_ITERATIONS = 200 };

typedef struct {
    int64_t start[POINTS + 1], column[STENCIL * POINTS];
    double value[STENCIL * POINTS];
    int32_t injected[POINTS];
} Arrays;

/* The five-point stencil on the lines from `first` up to `end` of a grid of side x side points.
 * Point (x, y) is injected from point (2x, 2y) of the finer grid. */
static swift_hpcg_level make_level(Arrays *arrays, int side, int first, int end) {
    static const int STEP[STENCIL][2] = {{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}};
    int32_t rows = 0;
    int64_t entries = 0;
    for (int y = first; y < end; y++) {
        for (int x = 0; x < side; x++) {
            for (int k = 0; k < STENCIL; k++) {
                const int next_x = x + STEP[k][0], next_y = y + STEP[k][1];
                if (next_x < 0 || next_x == side || next_y < 0 || next_y == side) continue;
                arrays->column[entries] = next_x + side * next_y;
                arrays->value[entries++] = k == STENCIL / 2 ? 4.0 : -1.0;
            }
            arrays->injected[rows] = 2 * x + 2 * side * 2 * (y - first);
            arrays->start[++rows] = entries;
        }
    }
    return (swift_hpcg_level){rows, arrays->start, arrays->column, arrays->value, arrays->injected};
}

int main(int argc, char **argv) {
    int rank, ranks, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* The ranks share out the coarse grid's lines, and take the fine lines under them. */
    static Arrays fine, coarse;
    const int first = SIDE / 2 * rank / ranks, end = SIDE / 2 * (rank + 1) / ranks;
    const swift_hpcg_level levels[] = {make_level(&fine, SIDE, 2 * first, 2 * end),
                                       make_level(&coarse, SIDE / 2, first, end)};
    static double b[POINTS], x[POINTS];
    for (int row = 0; row < levels[0].rows; row++) b[row] = 1.0;

    double history[MAX_ITERATIONS];
    const swift_hpcg_goal goal = {
        .tolerance = 1e-10, .max_iterations = MAX_ITERATIONS, .history = history};
    swift_hpcg_outcome outcome = {0};
    swift_hpcg_solver *solver;
    swift_hpcg_error error;
    swift_hpcg_status status = swift_hpcg_create(MPI_COMM_WORLD, 2, levels, NULL, &solver, &error);
    if (status == SWIFT_HPCG_OK) status = swift_hpcg_solve(solver, b, x, &goal, &outcome, &error);
    swift_hpcg_destroy(solver);

    if (rank == 0 && status != SWIFT_HPCG_OK) fprintf(stderr, "%s\n", error.message);
    if (rank == 0 && status == SWIFT_HPCG_OK) {
        for (int iteration = 10; iteration <= outcome.iterations; iteration += 10)
            printf("Iteration %3d: scaled residual %.2e\n", iteration, history[iteration - 1]);
        printf("%s in %d iterations.\n", outcome.converged ? "Converged" : "Did not converge",
               outcome.iterations);
    }
    MPI_Finalize();
    return !outcome.converged;
}
