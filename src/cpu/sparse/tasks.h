/* Cutting each thread's pieces into segments, and putting their steps in order. */
#pragma once

#include "cpu/sparse/slices.h"
#include "ordering/schedule.h"

/* What any thread may ask about a segment. */
typedef struct {
    int thread, stage;
    int task[STEPS]; /* Among that thread's. The residual's may be NEVER. */
} SegmentPlan;

typedef struct {
    int *first_segment; /* For each thread, and one past the last. */
    SegmentPlan *segment;
    int *segment_of; /* For each slice. */
} Timetable;

/* Gives each portion its segments, its tasks and its ring; their marks and waits are left to
 * packing. Unless `interleaved`, a thread finishes its forward sweep before it starts the backward
 * one, and that before the residual. */
Timetable timetable_create(const Schedule *schedule, bool interleaved, Portion *portions);
void timetable_destroy(Timetable *timetable);

static inline const SegmentPlan *timetable_at(const Timetable *timetable, Row position) {
    return &timetable->segment[timetable->segment_of[position / SLICE]];
}

/* Predicted bytes of the segments and tasks of this many rows, if the segments are short. */
double tasks_footprint(double rows);
