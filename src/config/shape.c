#include "config/shape.h"

#include "config/config.h"
#include "config/process_grid.h"

#include <math.h>

enum {
    SIDE_STEP = 1 << (LEVELS - 1), /* Each coarser level halves the sides. */
    SHORTEST_SIDE = 2 * SIDE_STEP,
    LONGEST_RATIO = 8,
};

/* The room kept in a Row for a schedule's padding, as a share of the rows. More would refuse boxes
 * that work; less could overflow after the whole set-up. */
static const double PADDING = 0.15;

/* Half of int64_t's range, so that the sum over the levels fits too. */
static const double MOST_NONZEROS = 0x1p62;

static double ratio_of(int x, int y, int z) {
    return fmin(x, fmin(y, z)) / fmax(x, fmax(y, z));
}

static bool ratio_is_legal(int x, int y, int z) {
    return fmin(x, fmin(y, z)) * LONGEST_RATIO >= fmax(x, fmax(y, z));
}

static bool check_ratio(const char *what, int x, int y, int z, Refusal *refusal) {
    return ratio_is_legal(x, y, z) ||
           refuse(refusal,
                  "The %s %d x %d x %d is invalid because the ratio of its shortest side to its "
                  "longest is %.3g. Make it more like a cube: the ratio must be at least 1/%d.",
                  what, x, y, z, ratio_of(x, y, z), LONGEST_RATIO);
}

bool shape_check_side(const char *name, int side, Refusal *refusal) {
    if (side < SHORTEST_SIDE)
        return refuse(refusal, "%s = %d is too small. The smallest legal side is %d.", name, side,
                      SHORTEST_SIDE);
    const long long below = side - side % SIDE_STEP;
    return side == below ||
           refuse(refusal,
                  "%s = %d is not a multiple of %d. The nearest legal sides are %lld and %lld.",
                  name, side, SIDE_STEP, below, below + SIDE_STEP);
}

static bool indices_fit(double nx, double ny, double nz) {
    return (nx + 2) * (ny + 2) * (nz + 2) + PADDING * nx * ny * nz <= INT32_MAX;
}

static int largest_cube(void) {
    int side = SHORTEST_SIDE;
    while (indices_fit(side, side, side)) side += SIDE_STEP;
    return side - SIDE_STEP;
}

static bool check_box(const Domain *domain, const char *z_name, int nz, Refusal *refusal) {
    const int nx = domain->nx, ny = domain->ny;
    if (!shape_check_side("nx", nx, refusal) || !shape_check_side("ny", ny, refusal) ||
        !shape_check_side(z_name, nz, refusal) || !check_ratio("box", nx, ny, nz, refusal))
        return false;
    if (!indices_fit(nx, ny, nz))
        return refuse(refusal,
                      "The box %d x %d x %d is too large for one rank: its rows, halo and padding "
                      "pass 2^31 columns. The largest cube has a side of %d. Use more ranks with "
                      "smaller boxes.",
                      nx, ny, nz, largest_cube());
    const double ranks = (double)domain->npx * domain->npy * domain->npz;
    return 27 * ranks * nx * ny * nz <= MOST_NONZEROS ||
           refuse(refusal,
                  "%.0f boxes of %d x %d x %d have too many nonzeros to count in 64 bits. Use "
                  "fewer ranks or a smaller box.",
                  ranks, nx, ny, nz);
}

bool shape_check_boxes(const Domain *domain, Refusal *refusal) {
    if (domain->pz == 0) return check_box(domain, "nz", domain->nz, refusal);
    return check_box(domain, "zl", domain->zl, refusal) &&
           check_box(domain, "zu", domain->zu, refusal);
}

bool shape_check_grid(const Domain *domain, int ranks, Refusal *refusal) {
    const int x = domain->npx, y = domain->npy, z = domain->npz;
    if (x < 1 || y < 1 || z < 1)
        return refuse(refusal, "The process grid %d x %d x %d needs at least 1 rank on each axis.",
                      x, y, z);
    const double product = (double)x * y * z;
    if (product != ranks)
        return refuse(refusal,
                      "The process grid %d x %d x %d needs a rank count of %.0f, but the job has "
                      "%d. Give npx, npy and npz whose product is %d, or leave the grid out.",
                      x, y, z, product, ranks, ranks);
    return check_ratio("process grid", x, y, z, refusal);
}

bool shape_check_slabs(const Domain *domain, Refusal *refusal) {
    return domain->pz == 0 || (domain->pz > 0 && domain->pz < domain->npz) ||
           refuse(refusal,
                  "pz = %d leaves one slab empty on the process grid %d x %d x %d: slabs need "
                  "0 < pz < npz. Change pz, or choose the grid with npx, npy and npz.",
                  domain->pz, domain->npx, domain->npy, domain->npz);
}

/* The first count from `ranks` on, in steps of `step`, whose default grid is legal; 0 for none. */
static int next_working_count(int ranks, int step) {
    for (int64_t count = ranks; count >= 1 && count <= INT_MAX; count += step) {
        const ProcessGrid grid = process_grid_default((int)count);
        if (ratio_is_legal(grid.x, grid.y, grid.z)) return (int)count;
    }
    return 0;
}

bool shape_choose_grid(Domain *domain, int ranks, Refusal *refusal) {
    const ProcessGrid grid = process_grid_default(ranks);
    domain->npx = grid.x;
    domain->npy = grid.y;
    domain->npz = grid.z;
    if (ratio_is_legal(grid.x, grid.y, grid.z)) return true;
    char above[32] = "";
    const int larger = next_working_count(ranks, 1);
    if (larger > 0) snprintf(above, sizeof above, " or %d", larger);
    return refuse(refusal,
                  "%d ranks make the process grid %d x %d x %d, which is invalid because the ratio "
                  "of its shortest side to its longest is below 1/%d. Run %d%s ranks instead.",
                  ranks, grid.x, grid.y, grid.z, LONGEST_RATIO, next_working_count(ranks, -1),
                  above);
}

bool config_check_domain(const Domain *domain, int ranks, Refusal *refusal) {
    return shape_check_grid(domain, ranks, refusal) && shape_check_slabs(domain, refusal) &&
           shape_check_boxes(domain, refusal);
}
