#include "problem/generator.h"

static bool leaves_grid(int side, int step) {
    return step != 0 && side == 1 + step;
}

void row_patterns_fill(RowPatterns *patterns, const Stencil *stencil, const Box *box) {
    for (int faces = 0; faces < DIRECTIONS; faces++) {
        RowPattern *pattern = &patterns->by_faces[faces];
        *pattern = (RowPattern){0};
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const Point step = stencil_step((Point){0, 0, 0}, direction);
            if (leaves_grid(faces % 3, step.x) || leaves_grid(faces / 3 % 3, step.y) ||
                leaves_grid(faces / 9, step.z))
                continue;
            pattern->step[pattern->count] =
                step.x + box->global[0] * (step.y + box->global[1] * step.z);
            pattern->value[pattern->count++] = stencil->weight[direction];
        }
    }
}
