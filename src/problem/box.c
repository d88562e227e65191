#include "problem/box.h"

static int slab_depth(const Domain *domain, int ipz) {
    if (domain->pz == 0) return domain->nz;
    return ipz < domain->pz ? domain->zl : domain->zu;
}

/* The planes below the ranks of layer `ipz`, on the finest level. */
static int64_t planes_below(const Domain *domain, int ipz) {
    const int lower = ipz < domain->pz ? ipz : domain->pz;
    return (int64_t)lower * domain->zl + (int64_t)(ipz - lower) * slab_depth(domain, ipz);
}

static void find_neighbours(Box *box, const int place[3], const int grid[3]) {
    box->columns = box->rows;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
        bool exists = direction != CENTRE;
        int rank = 0;
        Row points = 1;
        for (int axis = 2; axis >= 0; axis--) {
            const int at = place[axis] + step[axis];
            exists = exists && at >= 0 && at < grid[axis];
            rank = exists ? rank * grid[axis] + at : -1;
            if (step[axis] == 0) points *= box->size[axis];
        }
        box->neighbour[direction] = rank;
        box->first_column[direction] = exists ? box->columns : 0;
        if (exists) box->columns += points;
    }
}

Box box_of_rank(const Domain *domain, int rank, int level) {
    const int grid[3] = {domain->npx, domain->npy, domain->npz};
    const int place[3] = {rank % grid[0], rank / grid[0] % grid[1], rank / grid[0] / grid[1]};
    const int nx = domain->nx >> level, ny = domain->ny >> level;
    Box box = {
        .size = {nx, ny, slab_depth(domain, place[2]) >> level},
        .origin = {(int64_t)nx * place[0], (int64_t)ny * place[1],
                   planes_below(domain, place[2]) >> level},
        .global = {(int64_t)nx * grid[0], (int64_t)ny * grid[1],
                   planes_below(domain, grid[2]) >> level},
    };
    box.rows = nx * ny * box.size[2];
    find_neighbours(&box, place, grid);
    return box;
}

GlobalRow box_global_rows(const Box *box) {
    return box->global[0] * box->global[1] * box->global[2];
}

int64_t box_global_nonzeros(const Box *box) {
    return (3 * box->global[0] - 2) * (3 * box->global[1] - 2) * (3 * box->global[2] - 2);
}
