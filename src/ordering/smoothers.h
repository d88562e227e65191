/* The one table of smoothers. Each has a file of its own, named after it. */
#pragma once

#include "ordering/staging.h"

typedef struct {
    Staging (*stage)(const Ordering *ordering);
    const char *stage_name;   /* In the report. */
    bool keeps_natural_order; /* Its arithmetic is the sequential sweep's, so it cannot be tiled. */
    bool colors_single_rows;  /* It is color_rule.h on single rows, which a GPU runs by itself. */
    bool has_blocks;          /* --block-size and --colors apply to it. */
} SmootherTraits;

/* Not for SMOOTHER_AUTO. */
const SmootherTraits *smoother_traits(Smoother smoother);

Staging stage_by_level(const Ordering *ordering);
Staging stage_by_block(const Ordering *ordering);
Staging stage_by_color(const Ordering *ordering);
