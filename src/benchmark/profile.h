/* Collecting the ranks' accounts of the timed sets. */
#pragma once

#include "benchmark/result.h"
#include "benchmark/system.h"

/* Empties the device's accounts. */
void profile_start(Device *device);

/* Collective. Reads them after this many iterations in all. */
Profile profile_finish(const System *system, double iterations);

/* DDOT includes its reductions, and MG all its levels. */
double profile_seconds(const Profile *profile, Operation operation);
double profile_total_bytes(const Profile *profile);
