/* Finding which other threads' tasks each of a thread's tasks must wait for. */
#pragma once

#include "cpu/sparse/tasks.h"

typedef struct {
    Portion *portion;
    int (*needed)[STEPS]; /* For each thread: the count that the open segment's steps must see. */
    int *peers;           /* The threads that it needs at all. */
    int peer_count, waits;
} WaitFinder;

WaitFinder waits_start(Portion *portion, int threads);

/* Notes that the open segment reads a row of another thread's. */
void waits_note(WaitFinder *finder, const SegmentPlan *own, const SegmentPlan *other);

/* Gives the segment's tasks the waits noted since the last call. */
void waits_close_segment(WaitFinder *finder, const SegmentPlan *own);

void waits_finish(WaitFinder *finder);
