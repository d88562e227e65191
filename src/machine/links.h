/* Timing the links between ranks. */
#pragma once

typedef struct {
    double rate;    /* Bytes a second; 0 if no link was tried. */
    double latency; /* Seconds for the shortest message, one way. */
} Link;

/* Collective. Tries the link to each partner in turn, and returns the best figures. Every partner
 * must list this rank as often, and the lists' order must let all pairs meet. */
Link links_try(const int *partner, int partners);
