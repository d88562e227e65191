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

/* Gives each colour its turn in a forward sweep. touches[c] is the most neighbours of colour c that
 * any injected row has; on the coarsest level, the rows of colour 0 stand in for the injected ones.
 *
 * A symmetric sweep leaves no residual in the colour that it starts with, so starting at the
 * injected rows would starve the coarse levels. Colours that touch them most go first, and so their
 * own colour, which touches none, goes last. A tie goes to the colour nearest in number to the
 * previous turn's: its rows are nearest too, which keeps tiles shallow. */
PORTABLE void color_turns(int colors, const int *touches, int *turn) {
    for (int color = 0; color < colors; color++) turn[color] = -1;
    for (int next = 0, previous = colors; next < colors; next++) {
        int best = -1;
        for (int color = 0; color < colors; color++) {
            if (turn[color] >= 0) continue;
            const bool is_nearer = color + best < 2 * previous;
            if (best < 0 || touches[color] > touches[best] ||
                (touches[color] == touches[best] && is_nearer))
                best = color;
        }
        turn[previous = best] = next;
    }
}
