/* What one direction of a Gauss-Seidel sweep does to a row, on any device. A = L + D + U as in
 * backend.h, d is the row's diagonal, and `kept` is what one pass leaves for a later one. */
#pragma once

#include "base/method.h"

typedef enum {
    FORMULA_WHOLE,      /* x = (r - Lx - Ux) / d, in either direction */
    FORMULA_FROM_ZERO,  /* x = (r - Lx) / d */
    FORMULA_CORRECTING, /* kept = Ux / d;  x -= kept */
    FORMULA_KEEPING,    /* kept = r - Lx;  x = (kept - Ux) / d */
    FORMULA_REUSING,    /* x = (kept - Ux) / d */
} Formula;

typedef struct {
    Formula forward, backward;
} SweepFormulas;

/* Without TECHNIQUE_ZERO_GUESS, a pre-smoother zeroes x and then sweeps as from any other x. */
PORTABLE SweepFormulas sweep_formulas(Techniques techniques, bool from_zero) {
    const bool skips_zeros = from_zero && uses(techniques, TECHNIQUE_ZERO_GUESS);
    SweepFormulas formulas = {skips_zeros ? FORMULA_FROM_ZERO : FORMULA_WHOLE, FORMULA_WHOLE};
    if (!uses(techniques, TECHNIQUE_REUSED_SUMS)) return formulas;
    formulas.forward = skips_zeros ? FORMULA_FROM_ZERO : FORMULA_KEEPING;
    formulas.backward = skips_zeros ? FORMULA_CORRECTING : FORMULA_REUSING;
    return formulas;
}

PORTABLE bool formula_reads_lower(Formula formula) {
    return formula != FORMULA_CORRECTING && formula != FORMULA_REUSING;
}

PORTABLE bool formula_reads_upper(Formula formula) {
    return formula != FORMULA_FROM_ZERO;
}
