/* Sharing a node's cores among its ranks. Pure logic: all ranks work from the same claims. */
#pragma once

#include "machine/cgroup.h"
#include "machine/cpu_set.h"

/* What one rank may use, and wants. */
typedef struct {
    CpuSet cores; /* Those that its binding reaches. */
    int threads;  /* Those that the user asked for; 0 for one on each core. */
    CpuQuota quota;
} Claim;

typedef enum {
    HOLD_NONE,     /* Threads outnumber cores, so the system's scheduler does better than we can. */
    HOLD_CONFINED, /* Threads float over the rank's share: another job may be using the rest. */
    HOLD_PINNED,   /* One thread on each core of the share. */
} Hold;

typedef struct {
    CpuSet cores; /* Within the rank's claim, and in no other rank's share. May be empty. */
    int threads;
    Hold hold;
} CoreShare;

/* Fills one share for each claim. */
void share_cores(const Claim *claim, int ranks, CoreShare *share);

/* Whether any rank's threads would outnumber the cores of its share. */
bool claims_are_crowded(const Claim *claim, int ranks);

/* The cores that any rank claims. */
CpuSet claimed_cores(const Claim *claim, int ranks);
