/* The one table of smoothers. Each has a file of its own, named after it. */
#pragma once

#include "base/method.h"

typedef struct {
    bool keeps_natural_order; /* Its arithmetic is the sequential sweep's. */
    bool colors_single_rows;  /* It is color_rule.h on single rows, which a GPU runs by itself. */
} SmootherTraits;

/* Not for SMOOTHER_AUTO. */
const SmootherTraits *smoother_traits(Smoother smoother);
