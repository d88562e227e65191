#include "benchmark/ladder.h"

/* From 16^3 to the last cube whose rows fit a Row. Each rung lengthens one side. */
enum { SHORTEST_SIDE = 16, LONGEST_SIDE = 1288, SIDE_STEP = 8 };

int ladder_rungs(void) {
    return 3 * (LONGEST_SIDE - SHORTEST_SIDE) / SIDE_STEP + 1;
}

Domain ladder_domain(const Domain *grid, int rung) {
    return (Domain){.nx = SHORTEST_SIDE + SIDE_STEP * ((rung + 2) / 3),
                    .ny = SHORTEST_SIDE + SIDE_STEP * ((rung + 1) / 3),
                    .nz = SHORTEST_SIDE + SIDE_STEP * (rung / 3),
                    .npx = grid->npx,
                    .npy = grid->npy,
                    .npz = grid->npz};
}
