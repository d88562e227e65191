#include "benchmark/profile.h"

#include "machine/system_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Both stay 0 where Linux keeps no such counts. */
static void read_schedule_counts(Ledger *ledger) {
    SystemFile nanoseconds;
    system_file_read(&nanoseconds, "/proc/thread-self/schedstat");
    char *rest;
    ledger->running = 1e-9 * strtod(nanoseconds.text, &rest);
    ledger->queued = 1e-9 * strtod(rest, NULL);
}

Ledger ledger_open(Device *device) {
    double discarded[ACCOUNTS];
    device->ops->stamp(device, ACCOUNT_IDLE);
    device->ops->take_times(device, discarded);
    Ledger ledger = {.earlier_halo_wait = device->halo_wait_seconds};
    read_schedule_counts(&ledger);
    return ledger;
}

Usage ledger_enter_set(Ledger *ledger, Device *device) {
    const Ledger before = *ledger;
    double seconds[ACCOUNTS], working = 0.0;
    device->ops->take_times(device, seconds);
    for (Account account = 0; account < ACCOUNTS; account++) {
        ledger->seconds[account] += seconds[account];
        if (account != ACCOUNT_IDLE && account != ACCOUNT_REDUCE) working += seconds[account];
    }
    ledger->halo_wait = device->halo_wait_seconds - ledger->earlier_halo_wait;
    const double compute = fmax(working - (ledger->halo_wait - before.halo_wait), 0.0);
    ledger->compute += compute;
    read_schedule_counts(ledger);
    return (Usage){compute, ledger->running - before.running, ledger->queued - before.queued};
}

static double over_ranks(double value, Reduction reduction) {
    ranks_reduce(&value, 1, reduction);
    return value;
}

Profile profile_of(const Ledger *ledger, const System *system, double iterations) {
    Profile profile = {.slowest_host = host_name()};
    memcpy(profile.seconds, ledger->seconds, sizeof profile.seconds);
    const double mean_compute = over_ranks(ledger->compute, REDUCE_SUM) / ranks_count();
    profile.slowest_excess = mean_compute > 0.0 ? ledger->compute / mean_compute - 1.0 : 0.0;
    profile.slowest_rank = ranks_with_largest(ledger->compute);
    ranks_broadcast(&profile, sizeof profile, profile.slowest_rank);

    const double reducing = ledger->seconds[ACCOUNT_REDUCE];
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
