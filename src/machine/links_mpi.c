#include "machine/links.h"

#include "base/clock.h"
#include "base/memory.h"
#include "machine/ranks.h"

#include <math.h>
#include <mpi.h>

/* A longer message would show a fast link better, but a throttled one would take long over it. */
enum { SHORT_BYTES = 8, LONG_BYTES = 512 * 1024 };

/* Noise only adds time, so the quickest trip counts. A slow link gets few trips, and the rounds
 * spread them out, so that one busy moment cannot spoil them all. */
enum { ROUNDS = 3, MOST_TRIPS = 16 };
static const double ROUND_SECONDS = 0.1;

typedef enum { TAG_TRIP, TAG_RESULT } Tag;

/* Returns the seconds of the quickest trip, one way. */
static double time_trips(MPI_Comm ranks, int partner, char *message, int bytes) {
    const double first = clock_seconds();
    double quickest = INFINITY;
    for (int trip = 0; trip < MOST_TRIPS && clock_seconds() - first < ROUND_SECONDS; trip++) {
        const double start = clock_seconds();
        MPI_Send(message, bytes, MPI_BYTE, partner, TAG_TRIP, ranks);
        MPI_Recv(message, bytes, MPI_BYTE, partner, TAG_TRIP, ranks, MPI_STATUS_IGNORE);
        quickest = fmin(quickest, (clock_seconds() - start) / 2);
    }
    return quickest;
}

static Link lead(MPI_Comm ranks, int partner, char *message) {
    MPI_Recv(message, 0, MPI_BYTE, partner, TAG_TRIP, ranks, MPI_STATUS_IGNORE);
    Link link = {.latency = time_trips(ranks, partner, message, SHORT_BYTES)};
    link.rate = LONG_BYTES / time_trips(ranks, partner, message, LONG_BYTES);
    MPI_Send(&link, sizeof link, MPI_BYTE, partner, TAG_RESULT, ranks);
    return link;
}

/* Says that it is ready, then sends back whatever comes until that is the result. */
static Link follow(MPI_Comm ranks, int partner, char *message) {
    MPI_Status status = {0};
    for (int bytes = 0; status.MPI_TAG != TAG_RESULT; MPI_Get_count(&status, MPI_BYTE, &bytes)) {
        MPI_Send(message, bytes, MPI_BYTE, partner, TAG_TRIP, ranks);
        MPI_Recv(message, LONG_BYTES, MPI_BYTE, partner, MPI_ANY_TAG, ranks, &status);
    }
    return *(const Link *)message;
}

Link links_try(const int *partner, int partners) {
    MPI_Comm ranks;
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks);
    char *message = memory_allocate(LONG_BYTES, 1);
    Link best = {0};
    for (int turn = 0; turn < ROUNDS * partners; turn++) {
        const int other = partner[turn % partners];
        const Link link = (ranks_self() < other ? lead : follow)(ranks, other, message);
        best.rate = fmax(best.rate, link.rate);
        best.latency = turn == 0 ? link.latency : fmin(best.latency, link.latency);
    }
    memory_release(message);
    MPI_Comm_free(&ranks);
    return best;
}
