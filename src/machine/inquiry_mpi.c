#include "machine/inquiry.h"

#include "base/memory.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>

void *inquire_of_nodes(const Node *node, const void *mine, size_t bytes, int *count) {
    MPI_Comm firsts;
    MPI_Comm_split(MPI_COMM_WORLD, node_self(node) == 0 ? 0 : MPI_UNDEFINED, 0, &firsts);
    *count = 0;
    if (firsts == MPI_COMM_NULL) return NULL;
    void *all = NULL;
    if (ranks_self() == 0) {
        MPI_Comm_size(firsts, count);
        all = memory_allocate((size_t)*count, bytes);
    }
    MPI_Gather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, 0, firsts);
    MPI_Comm_free(&firsts);
    return all;
}

void inquire_library(char *text, size_t size) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(version, &length);
    /* MPICH's is a table of many lines. */
    snprintf(text, size, "%.*s", (int)strcspn(version, "\n"), version);
    for (char *tab = text; (tab = strchr(tab, '\t'));) *tab = ' ';
}
