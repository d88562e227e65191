#include "random_system.h"

#include "support/random.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void expect(bool condition, const char *format, ...) {
    if (condition) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void shuffle(int *items, int count, uint64_t *seed) {
    for (int place = 0; place < count; place++) {
        const int other = random_below(seed, place + 1);
        items[place] = items[other];
        items[other] = place;
    }
}

static void split_finest(RandomSystem *system, uint64_t *seed) {
    int weight_before[MOST_RANKS + 1] = {0};
    for (int rank = 0; rank < system->ranks; rank++)
        weight_before[rank + 1] =
            weight_before[rank] + (rank == 1 && system->ranks > 2 ? 0 : 1 + random_below(seed, 9));
    for (int rank = 0; rank < system->ranks; rank++)
        system->level[0].first[rank + 1] =
            ROWS * weight_before[rank + 1] / weight_before[system->ranks];
}

static void coarsen(RandomSystem *system, int level, uint64_t *seed) {
    RandomLevel *coarse = &system->level[level];
    const RandomLevel *fine = coarse - 1;
    for (int rank = 0; rank < system->ranks; rank++) {
        const int fine_rows = fine->first[rank + 1] - fine->first[rank];
        const int rows = rank == 2 && level > 1 ? 0 : (fine_rows + 2) / 3;
        int order[ROWS] = {0};
        shuffle(order, fine_rows, seed);
        for (int row = 0; row < rows; row++)
            coarse->injected[coarse->first[rank] + row] = fine->first[rank] + order[row];
        coarse->first[rank + 1] = coarse->first[rank] + rows;
    }
}

typedef struct {
    double value[ROWS][ROWS];
} Dense;

/* Every tenth row has no neighbour, and every fiftieth as many as it may. */
static void connect(Dense *dense, int rows, int longest, bool symmetric_values, uint64_t *seed) {
    int length[ROWS] = {0};
    for (int row = 0; row < rows; row++) {
        const int tries =
            row % 50 == 7 ? 10 * rows : random_below(seed, 3) * random_below(seed, 12);
        for (int try = 0; try < tries; try++) {
            const int other = random_below(seed, rows);
            if (other == row || row % 10 == 3 || other % 10 == 3 || dense->value[row][other] != 0 ||
                length[row] + 1 == longest || length[other] + 1 == longest)
                continue;
            length[row]++;
            length[other]++;
            dense->value[row][other] = random_signed(seed) - 1.001;
            dense->value[other][row] =
                dense->value[row][other] + (symmetric_values ? 0.0 : random_signed(seed) / 2000);
        }
    }
    for (int row = 0; row < rows; row++) {
        double others = 0.0;
        for (int other = 0; other < rows; other++) others += fabs(dense->value[row][other]);
        dense->value[row][row] = 1.05 * others + 1.5 + random_signed(seed);
    }
}

static void fill(RandomLevel *level, int longest, bool symmetric_values, uint64_t *seed) {
    Dense *dense = calloc(1, sizeof *dense);
    connect(dense, level->rows, longest, symmetric_values, seed);
    int64_t entries = 0;
    for (int row = 0; row < level->rows; row++) {
        int order[ROWS] = {0};
        shuffle(order, level->rows, seed);
        for (const int *column = order; column < order + level->rows; column++) {
            if (dense->value[row][*column] == 0.0) continue;
            level->column[entries] = *column;
            level->value[entries++] = dense->value[row][*column];
        }
        level->start[row + 1] = entries;
    }
    free(dense);
}

static swift_hpcg_level own_part(RandomLevel *level, int rank, int first_fine) {
    const int first = level->first[rank], rows = level->first[rank + 1] - first;
    if (rows == 0) return (swift_hpcg_level){0};
    const int64_t skipped = level->start[first];
    for (int row = 0; row < rows; row++) {
        level->own_start[row + 1] = level->start[first + row + 1] - skipped;
        level->own_injected[row] = level->injected[first + row] - first_fine;
    }
    return (swift_hpcg_level){rows, level->own_start, level->column + skipped,
                              level->value + skipped, level->own_injected};
}

RandomSystem *random_system_create(MPI_Comm communicator, uint64_t seed, int longest,
                                   bool symmetric_values) {
    RandomSystem *system = calloc(1, sizeof *system);
    system->communicator = communicator;
    MPI_Comm_rank(communicator, &system->rank);
    MPI_Comm_size(communicator, &system->ranks);
    expect(system->ranks <= MOST_RANKS, "There are too many ranks.");
    split_finest(system, &seed);
    for (int level = 0; level < LEVELS; level++) {
        RandomLevel *target = &system->level[level];
        if (level > 0) coarsen(system, level, &seed);
        target->rows = target->first[system->ranks];
        fill(target, longest, symmetric_values, &seed);
        system->own[level] =
            own_part(target, system->rank, level > 0 ? target[-1].first[system->rank] : 0);
    }
    return system;
}
