#include "ordering/smoothers.h"

static const SmootherTraits TRAITS[SMOOTHERS] = {
    [SMOOTHER_LEVEL] = {.keeps_natural_order = true},
    [SMOOTHER_COLOR] = {.colors_single_rows = true},
};

const SmootherTraits *smoother_traits(Smoother smoother) {
    return &TRAITS[smoother];
}
