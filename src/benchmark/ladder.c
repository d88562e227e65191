#include "benchmark/ladder.h"

enum { SHORTEST_SIDE = 16, SIDE_STEP = 8, MOST_ASPECT = 8, ANY_SIDE = INT_MAX };

/* The shorter a CPU's lines, the more of them a tile holds, and the less of the matrix is read
 * twice. Shorter ones than these would add more halo than that saves. */
enum { TILED_LINE = 64 };

/* Where the global grid's shortest side is near 368, the reference's residual stalls around its
 * 50th iteration, and any other order needs up to eight more. A GPU's box is that large, so it
 * keeps a side that the ranks do not cut at this length. Cut sides are well past the stall. */
enum { UNCUT_SIDE = 256 };

/* The lengths at which the sides stop, as long as the others can grow. */
static void find_holds(const Config *config, bool on_gpu, int hold[3]) {
    const int ranks[3] = {config->domain.npx, config->domain.npy, config->domain.npz};
    for (int axis = 0; axis < 3; axis++)
        hold[axis] = on_gpu && ranks[axis] == 1 ? UNCUT_SIDE : ANY_SIDE;
    if (config->ranks == 1) hold[2] = ANY_SIDE;
    if (!on_gpu && KERNEL_SET[config->method.kernels].storage == STORAGE_SLICED)
        hold[0] = TILED_LINE;
}

/* The shortest side that is not held; or, if the box would be too long, the shortest of all. */
static int side_to_lengthen(const int side[3], const int hold[3]) {
    int shortest = 0, loose = -1;
    for (int axis = 0; axis < 3; axis++) {
        if (side[axis] < side[shortest]) shortest = axis;
        if (side[axis] < hold[axis] && (loose < 0 || side[axis] < side[loose])) loose = axis;
    }
    return loose >= 0 && side[loose] + SIDE_STEP <= MOST_ASPECT * side[shortest] ? loose : shortest;
}

Domain ladder_domain(const Config *config, bool on_gpu, int rung) {
    int side[3] = {SHORTEST_SIDE, SHORTEST_SIDE, SHORTEST_SIDE}, hold[3];
    find_holds(config, on_gpu, hold);
    for (; rung > 0; rung--) side[side_to_lengthen(side, hold)] += SIDE_STEP;
    const Domain *grid = &config->domain;
    return (Domain){side[0], side[1], side[2], grid->npx, grid->npy, .npz = grid->npz};
}
