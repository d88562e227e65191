/* Where a solve runs: a memory, the vector kernels on it, and the back ends that it offers.
 *
 * Unless marked "host", a pointer here is into the device's memory, scalars included, and only the
 * device may follow it. Calls take effect in order but may return early; those that hand something
 * to the host wait for it. Any failure is fatal. */
#pragma once

#include "base/method.h"
#include "machine/group.h"

typedef struct Device Device;

/* Defined by the layers that use a device. */
typedef struct Box Box;
typedef struct Halo Halo;
typedef struct Problem Problem;
typedef struct Backend Backend;

/* Defined by each kind of device. */
typedef struct Recording Recording;
typedef struct Mailbox Mailbox;

/* The lengths that subtract() and advance() are given are multiples of this. */
enum { VECTOR_GRAIN = 8 };

/* The scalar *numerator / *denominator, read when the kernel runs. */
typedef struct {
    const double *numerator, *denominator;
} Ratio;

typedef enum { ASSIGN, ADD, SUBTRACT } Update;

/* target[to[k]] = source[from[k]], or += or -=, for k below count. A NULL list stands for k
 * itself. No target appears twice. */
typedef struct {
    Row count;
    const double *source;
    const Row *from;
    double *target;
    const Row *to;
    Update update;
} Transfer;

/* What time is booked under. The V-cycle has one account for each level. */
typedef enum {
    ACCOUNT_IDLE,
    ACCOUNT_DOT,
    ACCOUNT_REDUCE,
    ACCOUNT_WAXPBY,
    ACCOUNT_SPMV,
    ACCOUNT_CYCLE,
    ACCOUNTS = ACCOUNT_CYCLE + LEVELS
} Account;

/* Predicted bytes for one rank, without the process's fixed costs. */
typedef struct {
    double live; /* In the device's memory during the timed sets. */
    double peak; /* In the device's memory at the worst moment. */
} Footprint;

typedef struct {
    /* Memory. A block comes zeroed, and counts toward Device.live_bytes until it is released.
     * release() accepts NULL. */
    void *(*allocate)(Device *device, size_t count, size_t size);
    void (*release)(Device *device, void *block);
    void (*write)(Device *device, void *target, const void *host_source, size_t bytes);
    void (*read)(Device *device, void *host_target, const void *source, size_t bytes);
    void (*finish)(Device *device);

    /* Vector kernels. Sums are this rank's only, and are added in a fixed order. */
    void (*zero)(Device *device, Row length, double *x);
    /* *sum = x.y, or += with ADD. */
    void (*dot)(Device *device, Row length, const double *x, const double *y, Update update,
                double *sum);
    /* w = y - alpha x, where w may be y. If `sum` is not NULL, *sum = w.w. */
    void (*subtract)(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                     double *w, double *sum);
    /* x += alpha p; then, if z is not NULL, p = z + beta p. */
    void (*advance)(Device *device, Row length, Ratio alpha, double *x, Ratio beta, const double *z,
                    double *p);
    void (*transfer)(Device *device, Transfer transfer);
    /* list[k] = map[list[k]]. */
    void (*renumber)(Device *device, Row count, Row *list, const Row *map);

    /* Collective. Sums a few neighbouring scalars over the ranks, in place. */
    void (*reduce)(Device *device, double *scalars, int count);
    /* Collective. *norm = the square root of the sum of *square over the ranks. That sum may
     * overlap later calls: *square is free at once, and only read() ever looks at *norm. */
    void (*reduce_norm)(Device *device, const double *square, double *norm);

    /* Halos. Opening is collective, and `halo` is in host memory. send() packs x at the
     * halo.sent_count positions in `from`; receive() returns the halo's values, which stay until
     * the next send(). Kernels called between the two overlap with the exchange. */
    Mailbox *(*mailbox_open)(Device *device, const Halo *halo);
    void (*mailbox_close)(Mailbox *mailbox);
    void (*send)(Mailbox *mailbox, const double *x, const Row *from);
    const double *(*receive)(Mailbox *mailbox);

    /* Books the device's time since the previous stamp. */
    void (*stamp)(Device *device, Account account);
    /* Hands over the seconds in each account, to the host, and empties the accounts. */
    void (*take_times)(Device *device, double host_seconds[ACCOUNTS]);

    /* Captures the calls that `steps` makes, without running them. Returns NULL, and does not call
     * `steps`, if the device gains nothing by it or cannot. */
    Recording *(*record)(Device *device, void (*steps)(void *context), void *context);
    void (*replay)(Device *device, Recording *recording);
    void (*forget)(Device *device, Recording *recording);

    /* Fills the right-hand side, the injections, the matrices where they are allocated, and the
     * halos, by the logic of problem/generator.h and problem/crossings.h. */
    void (*generate)(Device *device, Problem *problem);
    /* The back end for method->kernels, which is not `reference` on a GPU. It may release the
     * problem's matrices, and may refer to the rest of the problem for as long as it lives. */
    Backend *(*create_backend)(Device *device, Problem *problem, const Method *method);
    /* For the problem, its back end and its solver, through all phases, on the rank with this box
     * on level 0. Allocates nothing. */
    Footprint (*footprint)(const Device *device, const Box *box, const Method *method);
    /* Bytes a second that this rank streams from memory, tried on a block of `bytes`. */
    double (*measure_bandwidth)(Device *device, size_t bytes);

    void (*destroy)(Device *device);
} DeviceOps;

/* Each kind of device extends this struct. Its fields are in host memory. */
struct Device {
    const DeviceOps *ops;
    char name[128];           /* "CPU", or the GPU's model. */
    char instruction_set[32]; /* "avx512", "sm_90", ... */
    size_t own_memory;        /* Bytes in a memory of its own; 0 if it works in the host's. */
    size_t own_memory_free;   /* Those that were free when the device was created. */
    size_t cache_per_thread;  /* Bytes of L2 and L3 that each CPU thread has; 0 if unknown. */
    size_t live_bytes;
    double halo_wait_seconds; /* The host's waits for halos, since the device was created. */
    Group *group;             /* The ranks that sum and exchange; NULL for all. */
};
