/* Usage: scaling [SIDE [RANK_GBYTES_PER_SECOND]]
 * A model of weak scaling. The messages and their sizes are those of the real boxes; the
 * network's figures are assumptions, and nothing is taken to overlap. */
#include "config/config.h"
#include "config/process_grid.h"
#include "problem/box.h"

#include <math.h>
#include <stdlib.h>

static const double MESSAGE_SECONDS = 2e-6;         /* Also one step of a reduction. */
static const double NETWORK_BYTES_PER_SECOND = 2e8; /* A 200 Gb/s link over 128 ranks. */
static const double BYTES_PER_ROW = 1150.0;         /* What the tuned kernels move an iteration. */
/* Memory traffic for a halo column in one exchange: about nine padded entries of E, and the cache
 * lines that packing and adding its terms touch. */
static const double BYTES_PER_HALO_COLUMN = 9 * 11.0 + 4 * 64.0;

enum { REDUCTIONS = 3 };

static void print_projection(int side, double memory_rate, int ranks) {
    const ProcessGrid grid = process_grid_default(ranks);
    const Domain domain = {side, side, side, grid.x, grid.y, grid.z, 0, 0, 0};
    const int middle = grid.x / 2 + grid.x * (grid.y / 2 + grid.y * (grid.z / 2));
    double messages = 0.0, columns = 0.0;
    for (int level = 0; level < LEVELS - 1; level++) {
        const Box box = box_of_rank(&domain, middle, level);
        const int exchanges = level == 0 ? 3 : 2; /* The residual, the post-smoother, and SpMV. */
        for (int direction = 0; direction < DIRECTIONS; direction++)
            messages += exchanges * (box.neighbour[direction] >= 0);
        columns += (double)exchanges * (box.columns - box.rows);
    }
    const double alone = pow(side, 3) * BYTES_PER_ROW / memory_rate;
    const double extra = (messages + REDUCTIONS * 2 * ceil(log2(ranks))) * MESSAGE_SECONDS +
                         columns * sizeof(double) / NETWORK_BYTES_PER_SECOND +
                         columns * BYTES_PER_HALO_COLUMN / memory_rate;
    printf("| %6d | %2d x %2d x %2d | %8.0f | %7.0f | %9.1f%% |\n", ranks, grid.x, grid.y, grid.z,
           messages, columns * sizeof(double) / 1e3, 100 * alone / (alone + extra));
}

int main(int argc, char **argv) {
    static const int RANKS[] = {1, 8, 64, 1000, 10000, 100000};
    const int side = argc > 1 ? atoi(argv[1]) : 104;
    const double memory_rate = 1e9 * (argc > 2 ? atof(argv[2]) : 4.0);
    Refusal refusal;
    if (!config_check_domain(&(Domain){side, side, side, 1, 1, 1, 0, 0, 0}, 1, &refusal)) {
        fprintf(stderr, "%s\n", refusal.text);
        return STATUS_REFUSED;
    }
    printf("Modelled weak scaling, for each iteration, at %d^3 and %g GB/s of memory a rank:\n\n",
           side, memory_rate / 1e9);
    printf("| Ranks  | Grid         | Messages | kB sent | Efficiency |\n|---|---|---|---|---|\n");
    for (size_t index = 0; index < sizeof RANKS / sizeof *RANKS; index++)
        print_projection(side, memory_rate, RANKS[index]);
    return 0;
}
