/* What only the report asks of MPI. */
#pragma once

#include "machine/ranks.h"

/* Collective. Rank 0 gets one item of `bytes` from the first rank of each node, in their order,
 * and releases them with memory_release(). The other ranks get NULL and a count of 0. */
void *inquire_of_nodes(const Node *node, const void *mine, size_t bytes, int *count);

/* How the MPI library describes itself, in one line; or "none". */
void inquire_library(char *text, size_t size);
