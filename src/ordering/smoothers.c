#include "ordering/smoothers.h"

#include "base/failure.h"

static const SmootherTraits TRAITS[SMOOTHERS] = {
    [SMOOTHER_LEVEL] = {stage_by_level, "stages", .keeps_natural_order = true},
    [SMOOTHER_BLOCK] = {stage_by_block, "colours", .has_blocks = true},
    [SMOOTHER_COLOR] = {stage_by_color, "colours", .colors_single_rows = true},
};

const SmootherTraits *smoother_traits(Smoother smoother) {
    if (!TRAITS[smoother].stage) fatal("Smoother %d is not in the table of smoothers.", smoother);
    return &TRAITS[smoother];
}
