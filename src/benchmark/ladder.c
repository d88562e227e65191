#include "benchmark/ladder.h"

#include <math.h>

/* In rows. It is less than any legal box gains by a step of one side. */
static const double RUNG_GROWTH = 1.0015;

enum { SHORTEST_SIDE = 16, SIDE_STEP = 8, MOST_ASPECT = 8, ANY_SIDE = INT_MAX };

/* The shorter a CPU's lines, the more of them a tile holds, and the less of the matrix is read
 * twice. Shorter ones than these would add more halo than that saves. */
enum { TILED_LINE = 64 };

/* Colours need two or three extra iterations while the global grid has a side this short, and five
 * to ten once it has none. A GPU's box is larger, so on a few GPUs a side is held to this. */
enum { SHORT_GLOBAL_SIDE = 256 };

/* The lengths at which the sides stop, unless the others would then be too long. */
static void find_holds(const Config *config, bool on_gpu, int hold[3]) {
    const int ranks[3] = {config->domain.npx, config->domain.npy, config->domain.npz};
    for (int axis = 0; axis < 3; axis++)
        hold[axis] = on_gpu && ranks[axis] == 1 ? SHORT_GLOBAL_SIDE : ANY_SIDE;
    if (ranks[0] == 1 && ranks[1] == 1) hold[2] = ANY_SIDE;
    if (on_gpu && ranks[0] > 1 && ranks[1] > 1 && ranks[2] == 2) hold[2] = SHORT_GLOBAL_SIDE / 2;
    if (!on_gpu && KERNEL_SET[config->method.kernels].storage == STORAGE_SLICED)
        hold[0] = TILED_LINE;
}

static double rows_of(const int side[3]) {
    return (double)side[0] * side[1] * side[2];
}

/* Lengthens the shortest side that is not held, until the box has these rows. Returns whether its
 * shape is legal then. */
static bool grow(int side[3], const int hold[3], double rows) {
    side[0] = side[1] = side[2] = SHORTEST_SIDE;
    int longest = SHORTEST_SIDE;
    while (rows_of(side) < rows) {
        int loose = -1;
        for (int axis = 0; axis < 3; axis++)
            if (side[axis] < hold[axis] && (loose < 0 || side[axis] < side[loose])) loose = axis;
        longest = side[loose] += SIDE_STEP;
    }
    for (int axis = 0; axis < 3; axis++)
        if (longest > MOST_ASPECT * side[axis]) return false;
    return true;
}

Domain ladder_domain(const Config *config, bool on_gpu, int rung) {
    int side[3], hold[3];
    find_holds(config, on_gpu, hold);
    while (!grow(side, hold, pow(SHORTEST_SIDE, 3) * pow(RUNG_GROWTH, rung)))
        for (int axis = 0; axis < 3; axis++)
            if (hold[axis] != ANY_SIDE) hold[axis] += SIDE_STEP;
    const Domain *grid = &config->domain;
    return (Domain){side[0], side[1], side[2], grid->npx, grid->npy, .npz = grid->npz};
}
