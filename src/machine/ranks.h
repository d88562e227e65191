/* The processes of a run. A build without MPI has one. A failed MPI call ends them all. */
#pragma once

#include "machine/group.h"

void ranks_start(int *argc, char ***argv);
void ranks_stop(void);
void ranks_abort(int status) __attribute__((noreturn));

bool ranks_use_mpi(void);
int ranks_self(void);
int ranks_count(void);

/* The functions below are collective, and leave their result on every rank. */

void ranks_reduce(double *values, int count, Reduction reduction);
int64_t ranks_total(int64_t value);
/* The lowest rank among those with the largest value. */
int ranks_with_largest(double value);
void ranks_broadcast(void *data, size_t bytes, int root);
void ranks_barrier(void);

/* True if every rank accepts; otherwise all get the lowest refusing rank's reason. */
bool all_accept(bool accepted, Refusal *refusal);

/* The ranks that share this rank's memory, numbered in the order of their ranks. */
typedef struct Node Node;

Node *node_create(void);
void node_destroy(Node *node);
int node_self(const Node *node);
int node_count(const Node *node);
/* Collective over the node. `all` receives node_count() items of `bytes` each. */
void node_gather(const Node *node, const void *mine, size_t bytes, void *all);
