/* Which nodes stand out from the rest, and why. It works on figures alone. */
#pragma once

#include "machine/host_name.h"

#include <stdbool.h>
#include <stddef.h>

/* The timed sets are cut into this many spells of equal length. More would catch a shorter
 * slowdown, but each would be noisier. */
enum { PERIODS = 8 };

typedef enum { CAUSE_NONE, CAUSE_COMPUTE, CAUSE_MEMORY, CAUSE_NETWORK, CAUSES } Cause;
extern const char *const CAUSE_NAMES[CAUSES];

/* Of one rank, or of a node. A node's times are those of its rank that computed longest. */
typedef struct {
    HostName host;
    int first_rank, ranks;
    double compute_seconds, halo_wait_seconds, reduce_wait_seconds; /* In all timed sets. */
    double pace;                 /* Seconds of computing for one row and iteration. */
    double period_pace[PERIODS]; /* The same in each period; 0 in one that had no set. */
    /* Seconds that it was ready to run, for each that it got a CPU; 0 if there is no telling. A CPU
     * quota may strike while a rank waits, and so not show in its pace. */
    double period_demand[PERIODS];
    double stream_rate;  /* Bytes a second from memory, for each rank. */
    double core_rate;    /* Steps a second of arithmetic on registers, for each rank. */
    double link_rate;    /* Bytes a second over the best link to another node; 0 if none. */
    double link_latency; /* Seconds, likewise. */
} Vitals;

typedef struct {
    Cause cause;
    double slowdown; /* How many times as long as the typical node it takes, by that cause. */
    int first_period, last_period, worst_period; /* When it computed slowly, unless throughout. */
    bool is_throughout;
    bool is_starved; /* The slowdown is in its demand for a CPU, and not in its pace. */
} Verdict;

/* The worst few are named. More would bury them. */
enum { MOST_NAMED = 5 };

typedef struct {
    int nodes;
    Vitals *node;     /* Belongs to the caller. */
    Verdict *verdict; /* One for each node. */
    Vitals typical;   /* The medians, of two nodes the better. */
    int suspects;
    int worst[MOST_NAMED]; /* Nodes, worst first. */
} Health;

Health health_judge(Vitals *node, int nodes);
void health_destroy(Health *health);

static inline int health_named(const Health *health) {
    return health->suspects < MOST_NAMED ? health->suspects : MOST_NAMED;
}
