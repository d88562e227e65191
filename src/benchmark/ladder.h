/* The boxes among which --memory chooses. */
#pragma once

#include "problem/domain.h"

int ladder_rungs(void);

/* `grid` with the box of that rung, from 0 on, and no slabs. Each rung has more rows than the one
 * below. The highest ones are too large to be legal, and so is the one past the last. */
Domain ladder_domain(const Domain *grid, int rung);
