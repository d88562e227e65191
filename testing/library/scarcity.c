/* Under a rising limit on the last rank's address space, making a solver fails with an error until
 * it succeeds, and never ends the program. The matrices are those that are padded most. */
#include "random_system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MANY_ROWS = 1 << 18, HUB_SPACING = 64, LIMIT_STEP = 32 << 20 };

typedef struct {
    int64_t start[MANY_ROWS + 1], column[3 * MANY_ROWS];
    double value[3 * MANY_ROWS];
} Arrays;

/* A chain, each of whose rows must wait for the last; or hubs with long rows among short ones. */
static swift_hpcg_level make_level(Arrays *arrays, int64_t first, bool is_chain) {
    int64_t entries = 0;
    for (int row = 0; row < MANY_ROWS; row++) {
        const int hub = row / HUB_SPACING * HUB_SPACING;
        const int begin = is_chain ? row - (row > 0) : hub;
        const int end = is_chain ? row + 1 + (row < MANY_ROWS - 1) : hub + HUB_SPACING;
        for (int column = begin; column < end; column++) {
            if (!is_chain && row != hub && column != hub && column != row) continue;
            arrays->column[entries] = first + column;
            arrays->value[entries++] = column == row ? HUB_SPACING : -1.0;
        }
        arrays->start[row + 1] = entries;
    }
    return (swift_hpcg_level){MANY_ROWS, arrays->start, arrays->column, arrays->value, NULL};
}

static rlim_t mapped_bytes(void) {
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    expect(file && fgets(line, sizeof line, file) && fclose(file) == 0, "statm cannot be read.");
    return strtoull(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* Returns how often there was too little. */
static int create_under_limits(const swift_hpcg_level *level, bool is_limited) {
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    for (int refusals = 0;; refusals++) {
        const rlim_t limit = mapped_bytes() + (rlim_t)(refusals + 1) * LIMIT_STEP;
        if (is_limited) setrlimit(RLIMIT_AS, &(struct rlimit){limit, usual.rlim_max});
        swift_hpcg_solver *solver;
        swift_hpcg_error error;
        const swift_hpcg_status status =
            swift_hpcg_create(MPI_COMM_WORLD, 1, level, NULL, &solver, &error);
        setrlimit(RLIMIT_AS, &usual);
        swift_hpcg_destroy(solver);
        if (status == SWIFT_HPCG_OK) return refusals;
        expect(status == SWIFT_HPCG_NO_MEMORY && strstr(error.message, "cannot map"), "%s",
               error.message);
    }
}

int main(int argc, char **argv) {
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    static Arrays arrays;
    for (int is_chain = 0; is_chain < 2; is_chain++) {
        const swift_hpcg_level level = make_level(&arrays, (int64_t)rank * MANY_ROWS, is_chain);
        const int refusals = create_under_limits(&level, rank == ranks - 1);
        if (rank == 0) printf("Created after %d refusals.\n", refusals);
    }
    MPI_Finalize();
    return 0;
}
