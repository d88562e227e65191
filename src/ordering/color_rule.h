/* Greedy colouring's rule, for the host and the GPU: taken in natural order, a row gets the lowest
 * colour that none of its earlier neighbours has. */
#pragma once

#include "base/types.h"

enum { COLOR_WORD = 64 };

/* Adds a neighbour's colour to the set of those taken among the COLOR_WORD from `first` on. */
PORTABLE uint64_t color_take(uint64_t taken, int first, int color) {
    return (unsigned)(color - first) < COLOR_WORD ? taken | (uint64_t)1 << (color - first) : taken;
}

/* The lowest colour that is not taken, counted from `first`; COLOR_WORD if all are. */
PORTABLE int color_lowest_free(uint64_t taken) {
    int color = 0;
    while (color < COLOR_WORD && (taken >> color & 1)) color++;
    return color;
}

/* What decides all but the last two turns. Counts of iterations chose one for each smoother. */
typedef enum {
    TURNS_BY_NUMBER,  /* For rows: the nearest in number go together, as their rows do. */
    TURNS_BY_TOUCHES, /* For blocks: those that touch the injected rows most go first. */
} TurnRule;

/* Gives each colour its turn in a forward sweep. touches[c] is the most neighbours of colour c that
 * any injected row has; on the coarsest level, the rows of colour 0 stand in for the injected ones.
 *
 * A symmetric sweep leaves no residual in the colour that it starts with, so starting at the
 * injected rows would starve the coarse levels. The last two turns therefore go to the colours that
 * touch them least; their own touches none. There a tie goes to the higher number, and elsewhere to
 * the lower, which keeps tiles shallow. */
PORTABLE void color_turns(int colors, const int *touches, TurnRule rule, int *turn) {
    for (int color = 0; color < colors; color++) turn[color] = -1;
    for (int next = colors - 1, after = 0; next >= 0; next--) {
        int best = -1;
        for (int color = 0; color < colors; color++) {
            if (turn[color] >= 0) continue;
            if (best < 0)
                best = color;
            else if (next >= colors - 2)
                best = touches[color] <= touches[best] ? color : best;
            else if (rule == TURNS_BY_TOUCHES)
                best = touches[color] < touches[best] ? color : best;
            else
                best = color + best < 2 * after ? color : best;
        }
        turn[after = best] = next;
    }
}
