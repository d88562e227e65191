/* What the files of cpu/ share. */
#pragma once

#include "cpu/cpu.h"
#include "cpu/kernels.h"
#include "solver/backend.h"

/* A thread's part of a sum, alone in its cache lines. */
typedef struct {
    double value;
    char padding[PROGRESS_BYTES - sizeof(double)];
} PartialSum;

typedef struct {
    Device base;
    const InstructionSet *set;
    bool may_try_gather; /* The user left the instruction set open. */
    bool can_bypass_cache;
    int threads;
    PartialSum *partial; /* One for each thread, and all zero between kernels. */
    Progress *progress;  /* Scratch, one for each thread. */
    double seconds[ACCOUNTS], last_stamp;
} Cpu;

/* Adds the threads' partial sums in order, and zeroes them. `sum` may be NULL. */
void cpu_collect(Cpu *cpu, Update update, double *sum);

/* Counts a block from memory.h as the device's, so that release() may free it. */
void *cpu_adopt(Cpu *cpu, void *block);

/* A new vector of 1 / diagonal, and 0 where the diagonal is. */
double *cpu_invert(Cpu *cpu, Row length, const double *diagonal);

/* The entries of DeviceOps that device.c does not hold: */

/* vectors.c */
void cpu_zero(Device *device, Row length, double *x);
void cpu_dot(Device *device, Row length, const double *x, const double *y, Update update,
             double *sum);
void cpu_subtract(Device *device, Row length, const double *y, Ratio alpha, const double *x,
                  double *w, double *sum);
void cpu_advance(Device *device, Row length, Ratio alpha, double *x, Ratio beta, const double *z,
                 double *p);
void cpu_transfer(Device *device, Transfer transfer);
double cpu_measure_bandwidth(Device *device, size_t bytes);

/* mailbox.c */
Mailbox *cpu_mailbox_open(Device *device, const Halo *halo);
void cpu_mailbox_close(Mailbox *mailbox);
void cpu_send(Mailbox *mailbox, const double *x, const Row *from);
const double *cpu_receive(Mailbox *mailbox);

/* generate.c */
void cpu_generate(Device *device, Problem *problem);

/* sparse/ */
Backend *cpu_sparse_create(Cpu *cpu, Problem *problem, const Method *method);
Footprint cpu_sparse_footprint(const Cpu *cpu, const Box *box, const Method *method);
/* The most address space that cpu_sparse_create() takes for one level of any matrix. */
double cpu_sparse_bound(double rows, double entries, double longest_row, int threads);

/* stencil/ */
Backend *cpu_stencil_create(Cpu *cpu, const Problem *problem);
Footprint cpu_stencil_footprint(const Box *box);

/* footprint.c */
Footprint cpu_footprint(const Device *device, const Box *box, const Method *method);
