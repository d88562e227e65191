/* Collecting the ranks' accounts of the timed sets. */
#pragma once

#include "benchmark/result.h"
#include "benchmark/system.h"

/* One rank's seconds in the timed sets so far. */
typedef struct {
    double seconds[ACCOUNTS];
    double compute, halo_wait; /* Together, all but the reductions. */
    double earlier_halo_wait;  /* The device's count before the first set. */
    double running, queued;    /* The system's counts after the latest set, as in Usage. */
} Ledger;

/* Empties the device's accounts. */
Ledger ledger_open(Device *device);
/* Enters the set that has just ended. */
Usage ledger_enter_set(Ledger *ledger, Device *device);

/* Collective. After this many iterations in all. */
Profile profile_of(const Ledger *ledger, const System *system, double iterations);

/* DDOT includes its reductions, and MG all its levels. */
double profile_seconds(const Profile *profile, Operation operation);
double profile_total_bytes(const Profile *profile);
