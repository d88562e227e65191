#include "benchmark/profile.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

void profile_start(Device *device) {
    double discarded[ACCOUNTS];
    device->ops->stamp(device, ACCOUNT_IDLE);
    device->ops->take_times(device, discarded);
}

/* Host names ignore case, and in lower case without spaces none can pass for a report's key. */
static void read_host_name(char *name, size_t size) {
    gethostname(name, size - 1);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) || strchr("-._", *at) ? (char)tolower(*at) : '?';
}

static double over_ranks(double value, Reduction reduction) {
    ranks_reduce(&value, 1, reduction);
    return value;
}

Profile profile_finish(const System *system, double iterations) {
    Device *device = system->problem->device;
    Profile profile = {0};
    device->ops->take_times(device, profile.seconds);
    read_host_name(profile.slowest_host, sizeof profile.slowest_host);

    /* Reductions make all ranks finish together: the slowest is the one that waits least. */
    const double reducing = profile.seconds[ACCOUNT_REDUCE];
    double working = 0.0;
    for (Account account = ACCOUNT_DOT; account < ACCOUNTS; account++)
        if (account != ACCOUNT_REDUCE) working += profile.seconds[account];
    const double mean_working = over_ranks(working, REDUCE_SUM) / ranks_count();
    profile.slowest_excess = mean_working > 0.0 ? working / mean_working - 1.0 : 0.0;
    profile.slowest_rank = ranks_with_largest(working);
    ranks_broadcast(&profile, sizeof profile, profile.slowest_rank);

    profile.least_reduce_seconds = over_ranks(reducing, REDUCE_MIN);
    profile.most_reduce_seconds = over_ranks(reducing, REDUCE_MAX);
    profile.mean_reduce_seconds = over_ranks(reducing, REDUCE_SUM) / ranks_count();
    solver_traffic(system->solver, profile.bytes);
    for (Account account = 0; account < ACCOUNTS; account++) profile.bytes[account] *= iterations;
    ranks_reduce(profile.bytes, ACCOUNTS, REDUCE_SUM);
    return profile;
}

static double sum_of(const double *values, int count) {
    double sum = 0.0;
    for (int index = 0; index < count; index++) sum += values[index];
    return sum;
}

double profile_seconds(const Profile *profile, Operation operation) {
    const double *seconds = profile->seconds;
    switch (operation) {
    case OPERATION_DDOT:
        return seconds[ACCOUNT_DOT] + seconds[ACCOUNT_REDUCE];
    case OPERATION_WAXPBY:
        return seconds[ACCOUNT_WAXPBY];
    case OPERATION_SPMV:
        return seconds[ACCOUNT_SPMV];
    default:
        return sum_of(seconds + ACCOUNT_CYCLE, LEVELS);
    }
}

double profile_total_bytes(const Profile *profile) {
    return sum_of(profile->bytes, ACCOUNTS);
}
