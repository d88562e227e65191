/* The threads of a rank. A build without OpenMP has one. */
#pragma once

#include "machine/cpu_set.h"

#include <stdbool.h>
#include <stdint.h>

/* One thread's view of the team that runs a job. */
typedef struct {
    int self, count;
} Team;

/* The items from `begin` up to, but not including, `end`. */
typedef struct {
    int64_t begin, end;
} Range;

bool threads_use_openmp(void);
/* 1 inside a parallel region that may not open another. */
int threads_count(void);
/* Sets the size of every later team, up to OpenMP's thread limit. */
void threads_set_count(int count);
/* Whether the calling thread's team is larger than the machine. */
bool threads_outnumber_cpus(void);
/* Whether the user's OpenMP settings already bind threads to places. */
bool threads_are_bound(void);
/* The hardware threads of all those places. */
CpuSet threads_places(void);

/* Runs the job on exactly threads_count() threads at once, and returns when all have finished. */
void threads_run(void (*job)(void *context, Team team), void *context);

/* This thread's part of `items`, cut evenly and in order. */
static inline Range team_share(Team team, int64_t items) {
    const Range share = {items * team.self / team.count, items * (team.self + 1) / team.count};
    return share;
}
