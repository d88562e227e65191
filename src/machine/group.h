/* Ranks that solve one problem together. NULL is the group of all ranks, where a failed MPI call
 * ends the run. Any other group notes its first failure, and then stops communicating. */
#pragma once

#include "base/failure.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Group Group;

int group_self(const Group *group);
int group_count(const Group *group);

/* False, with MPI's words for it, once a call has failed on this rank. */
bool group_is_sound(const Group *group, Refusal *refusal);

/* The functions below are collective, and leave their result on every rank. */

typedef enum { REDUCE_SUM, REDUCE_MIN, REDUCE_MAX } Reduction;

void group_reduce(Group *group, double *values, int count, Reduction reduction);
/* Sums modulo 2^64, in place. */
void group_add(Group *group, uint64_t *values, int count);
int64_t group_total(Group *group, int64_t value);
/* The total over the ranks before this one, which alone differs from rank to rank. */
int64_t group_total_before(Group *group, int64_t value);
void group_broadcast(Group *group, void *data, size_t bytes, int root);

/* True if every rank accepts; otherwise all get the lowest refusing rank's reason. */
bool group_accepts(Group *group, bool accepted, Refusal *refusal);
