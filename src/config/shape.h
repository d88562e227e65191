/* HPCG's rules for boxes, process grids and slabs. A refusal names what would work instead. */
#pragma once

#include "base/failure.h"
#include "problem/domain.h"

/* `name` is the side's, such as "nx". */
bool shape_check_side(const char *name, int side, Refusal *refusal);

/* Each box of the domain: its sides, its ratio and the index limits. */
bool shape_check_boxes(const Domain *domain, Refusal *refusal);

bool shape_check_grid(const Domain *domain, int ranks, Refusal *refusal);
bool shape_check_slabs(const Domain *domain, Refusal *refusal);

/* Sets npx, npy and npz for a job that names no grid. */
bool shape_choose_grid(Domain *domain, int ranks, Refusal *refusal);
