/* Cuts a graph into a region for each thread, and each region into tiles that fit the cache.
 *
 * Think of the sheets as stacked. Cuts through the whole stack make columns, and cuts between
 * sheets divide a column among its threads. A region is cut the first way again, into tiles. A
 * thread crosses one tile after the other, each in steps of about a sheet. Neighbouring regions are
 * crossed in opposite directions, so two threads reach their common border at the same time.
 *
 * All this only says where a row would best be swept. tiled.c makes any such choice safe. */
#pragma once

#include "ordering/staging.h"

typedef struct {
    int tile, step;
} Moment;

typedef struct {
    int threads, columns;
    int tiles, steps;    /* In a region, and in a tile. */
    double cached_steps; /* How many steps' rows the cache holds. */
} Regions;

/* A step has `least_rows` or more, unless a region has fewer. */
Regions regions_plan(const Ordering *ordering, double least_rows);

/* The thread whose region holds this row, and when it comes by. */
int regions_locate(const Regions *regions, const Texture *texture, Row row, Moment *moment);

/* For `auto`: the share of a second pass over the matrix that tiles should find in the cache, on a
 * graph like HPCG's with these rows in a chain. */
double tiling_reuse(double entries_per_row, double chain_rows, ScheduleRequest request);

/* Whether each thread's cache holds all of its rows. */
bool fits_cache(double rows, double entries_per_row, ScheduleRequest request);
