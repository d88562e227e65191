/* Sorting a job's nodes by something that each has. It takes a few dozen small collective calls and
 * a fixed amount of memory, however many ranks there are. */
#pragma once

#include <stdbool.h>

enum { MOST_COHORTS = 4, NAMED_HOSTS = 3 };

typedef struct {
    char text[400];
    double size; /* If above 0, traits are alike when their sizes nearly are, whatever the texts. */
} Trait;

/* Nodes with the same trait. */
typedef struct {
    Trait trait; /* The first node's. */
    int nodes;
    char hosts[256]; /* Such as "n1", "n1 and n2" or "n1, n2, n3 and 40 more nodes". */
} Cohort;

typedef struct {
    int count;
    Cohort of[MOST_COHORTS +
              1]; /* The one past the most has all other nodes, and their first's trait. */
} Cohorts;

/* Collective. One rank of each node that is to be counted gives its trait, and the others NULL. */
Cohorts cohorts_gather(const Trait *trait);
