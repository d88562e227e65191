/* The boxes among which --memory chooses. */
#pragma once

#include "config/config.h"

/* The highest rungs are too large to be legal. */
enum { LADDER_RUNGS = 9000 };

/* The configuration's process grid with the box of that rung, from 0 on, and no slabs. Boxes grow
 * with the rung, and are of a shape that suits the device and the kernels. */
Domain ladder_domain(const Config *config, bool on_gpu, int rung);
