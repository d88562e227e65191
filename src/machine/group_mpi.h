/* A group as MPI sees it. */
#pragma once

#include "machine/group.h"

#include <mpi.h>

struct Group {
    MPI_Comm ranks;
    int error; /* The first that a call returned, or MPI_SUCCESS. */
};

/* Collective. The same ranks, on a communicator of their own whose calls return their errors. */
Group group_create(MPI_Comm ranks);
void group_destroy(Group *group);

MPI_Comm group_communicator(const Group *group);
bool group_has_failed(const Group *group);
/* Takes what an MPI call returned, and says whether the group is still sound. */
bool group_note(Group *group, int result);
