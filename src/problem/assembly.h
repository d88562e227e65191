/* Set-up in host memory, on all threads, from rows with global columns and from who owns a row.
 * HPCG's generator and the library both feed it. The pattern must be symmetric. */
#pragma once

#include "machine/threads.h"
#include "problem/ownership.h"
#include "problem/problem.h"

/* One thread's means of turning global columns into local ones. */
typedef struct Localizer Localizer;

/* Writes the local columns of a row's `count` entries. Off-rank ones are provisional until
 * assemble_level() returns. */
void localize_row(Localizer *localizer, Row row, const GlobalRow *global, Offset count, Row *local);

typedef struct {
    Owners owners;
    Row most_crossings; /* Bounds the items that the halo receives, and those that it sends. */
    /* Stores this thread's share of the level's rows, with the columns that localize_row() gives.
     * Where no matrix is stored, it need only show the rows that might have off-rank columns. */
    void (*supply)(const void *context, Localizer *localizer, Team team);
    const void *context;
} RowSource;

/* Fills level->matrix, which is allocated, and level->halo but for its injected rows. */
void assemble_level(Device *device, Level *level, const RowSource *source);

/* Finds which rows of the fine level's surface are in coarse->injected. */
void assemble_injection(Level *fine, const Level *coarse);
