/* Cutting one thread's slices into tasks, and finding which other threads each must wait for. */
#pragma once

#include "cpu/sparse/slices.h"
#include "ordering/schedule.h"

/* Who sweeps each slice, and when. */
typedef struct {
    int threads;
    Row *first_slice; /* For each thread, and one past the last. */
    int *stage;       /* For each slice. */
} Ownership;

Ownership ownership_create(const Schedule *schedule);
void ownership_destroy(Ownership *ownership);

typedef struct {
    const Ownership *ownership;
    Share *share;
    Row *needed[2]; /* By Direction and thread: the count that the open task must see, or 0. */
    int *peers;     /* The threads that it needs in either direction. */
    int peer_count;
    int waits;
    int last_owner;
} TaskPlanner;

/* Sets the share's range and cuts it into tasks, whose waits the calls below then fill in. */
TaskPlanner planner_create(const Ownership *ownership, const Schedule *schedule, int thread,
                           Share *share);

/* Notes that the open task reads another thread's slice, and returns the direction of the sweep
 * that has to wait for it. */
Direction planner_depend(TaskPlanner *planner, Row own_slice, Row other_slice);

/* Gives the task the waits noted since the last call. */
void planner_close_task(TaskPlanner *planner, Task *task);

void planner_destroy(TaskPlanner *planner);
