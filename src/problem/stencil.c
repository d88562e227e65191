#include "problem/stencil.h"

Stencil stencil_of_hpcg(void) {
    Stencil stencil;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        stencil.weight[direction] = direction == CENTRE ? DIRECTIONS - 1.0 : -1.0;
    return stencil;
}
