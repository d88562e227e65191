/* Which rank owns a global row. C and CUDA both compile this file. */
#pragma once

#include "base/types.h"
#include "problem/domain.h"

/* Consecutive global rows that are consecutive rows of one rank. A rank's rows ascend with their
 * global numbers. */
typedef struct {
    GlobalRow first;
    Row count;
    int rank;
    Row first_local; /* What that rank calls `first`. */
} OwnedRows;

/* All that set-up knows of how the rows are dealt out. */
typedef struct {
    int self;
    OwnedRows (*around)(const void *context, GlobalRow row);
    const void *context;
} Owners;

PORTABLE bool owned_rows_hold(OwnedRows owned, GlobalRow row) {
    return (uint64_t)(row - owned.first) < (uint64_t)owned.count;
}

/* The domain of a coarser level. Without slabs, its zu is nz. */
PORTABLE Domain domain_of_level(const Domain *domain, int level) {
    Domain coarse = *domain;
    coarse.nx >>= level;
    coarse.ny >>= level;
    coarse.nz >>= level;
    coarse.zl >>= level;
    coarse.zu = domain->pz > 0 ? domain->zu >> level : coarse.nz;
    return coarse;
}

/* HPCG's ownership: the x-line of a box that holds a row. `domain` is from domain_of_level(). */
PORTABLE OwnedRows domain_rows_around(const Domain *domain, GlobalRow row) {
    const int64_t width = (int64_t)domain->nx * domain->npx;
    const int64_t height = (int64_t)domain->ny * domain->npy;
    const int64_t line = row / width, plane = line / height;
    const int x = (int)(row - line * width), y = (int)(line - plane * height);

    const int lower_planes = domain->pz * domain->zl;
    const bool is_lower = plane < lower_planes;
    const int z = (int)plane - (is_lower ? 0 : lower_planes);
    const int nz = is_lower ? domain->zl : domain->zu;
    const int ipz = z / nz + (is_lower ? 0 : domain->pz);

    const OwnedRows owned = {row - x % domain->nx, domain->nx,
                             x / domain->nx + domain->npx * (y / domain->ny + domain->npy * ipz),
                             domain->nx * (y % domain->ny + domain->ny * (z % nz))};
    return owned;
}
