#include "cpu/sparse/tasks.h"

#include "base/memory.h"
#include "machine/threads.h"

#include <limits.h>
#include <stdlib.h>

enum {
    /* Slices in a segment. With fewer, the memory is idle for less long while a backward task works
     * in the cache, and neighbouring threads wait less; but each task has its overhead. */
    SEGMENT_SLICES = 16,
    /* A forward task waits for the trail's tasks of this many steps before its own. More steps let
     * the queues drift further apart, and so take more cache. */
    MOST_LEAD = 2,
};

typedef struct {
    const Schedule *schedule;
    bool interleaved;
    Portion *portions;
    Timetable timetable;
} Planner;

/* A piece's backward step or its residual. */
typedef struct {
    int time, forward, stage;
    bool is_residual;
    int first_segment, end_segment;
} TrailStep;

static int segments_in(const Piece *piece) {
    return (int)groups_of(piece->bundles * piece->depth, SEGMENT_SLICES);
}

double tasks_footprint(double rows) {
    return rows / SLICE / SEGMENT_SLICES * (double)(sizeof(Segment) + QUEUES * sizeof(Task));
}

static int compare_steps(const void *first, const void *second) {
    const TrailStep *a = first, *b = second;
    if (a->time != b->time) return a->time - b->time;
    if (a->is_residual != b->is_residual) return a->is_residual - b->is_residual;
    if (a->forward != b->forward) return b->forward - a->forward;
    return a->stage != b->stage ? b->stage - a->stage : b->first_segment - a->first_segment;
}

/* Cuts a piece into segments, each with its forward task. */
static void add_piece(const Planner *planner, int thread, int index) {
    const Piece *piece = &planner->schedule->piece[index];
    const Timing *timing = &planner->schedule->timing[index];
    const Timetable *timetable = &planner->timetable;
    Portion *portion = &planner->portions[thread];
    const Row end = piece->first_slice + piece->bundles * piece->depth;
    for (Row first = piece->first_slice; first < end; first += SEGMENT_SLICES) {
        const int own = portion->segments++, segment = timetable->first_segment[thread] + own;
        const Row next = first + SEGMENT_SLICES < end ? first + SEGMENT_SLICES : end;
        for (Row slice = first; slice < next; slice++) timetable->segment_of[slice] = segment;
        timetable->segment[segment] =
            (SegmentPlan){thread,
                          timing->stage,
                          {own},
                          NEVER,
                          planner->interleaved && timing->stays_cached,
                          planner->interleaved && timing->residual_is_cached};
        portion->segment[own] = (Segment){.first_slice = first, .ring_place = -1};
        portion->segment[own + 1].first_slice = next;
        portion->task[LEAD][portion->tasks[LEAD]++] = (Task){.segment = own};
    }
}

/* Returns the number of steps, which it lists in order. */
static int add_pieces(const Planner *planner, int thread, TrailStep *steps) {
    const Schedule *schedule = planner->schedule;
    const Portion *portion = &planner->portions[thread];
    int count = 0;
    for (int piece = schedule->first_piece[thread]; piece < schedule->first_piece[thread + 1];
         piece++) {
        const Timing *timing = &schedule->timing[piece];
        TrailStep step = {timing->backward, timing->forward, timing->stage,
                          .first_segment = portion->segments};
        add_piece(planner, thread, piece);
        step.end_segment = portion->segments;
        steps[count++] = step;
        step.is_residual = true;
        step.time = planner->interleaved ? timing->residual : INT_MAX;
        if (timing->residual != NEVER) steps[count++] = step;
    }
    qsort(steps, count, sizeof *steps, compare_steps);
    return count;
}

static void fill_trail(const Planner *planner, int thread, const TrailStep *steps, int count) {
    Portion *portion = &planner->portions[thread];
    SegmentPlan *plan = planner->timetable.segment + planner->timetable.first_segment[thread];
    size_t tasks = 0;
    for (int step = 0; step < count; step++)
        tasks += steps[step].end_segment - steps[step].first_segment;
    portion->task[TRAIL] = memory_allocate(tasks, sizeof(Task));
    for (const TrailStep *step = steps; step < steps + count; step++)
        for (int own = step->end_segment - 1; own >= step->first_segment; own--) {
            const int task = portion->tasks[TRAIL]++;
            *(step->is_residual ? &plan[own].residual : &plan[own].task[TRAIL]) = task;
            portion->task[TRAIL][task] =
                (Task){own, .after = planner->interleaved ? own + 1 : portion->segments,
                       .is_residual = step->is_residual};
        }
}

/* Keeps the lead from running away from the trail. */
static void tie_lead(const Planner *planner, int thread, const TrailStep *steps, int count) {
    const Schedule *schedule = planner->schedule;
    Task *task = planner->portions[thread].task[LEAD];
    const TrailStep *step = steps;
    int due = 0;
    for (int piece = schedule->first_piece[thread]; piece < schedule->first_piece[thread + 1];
         piece++) {
        for (; step < steps + count && step->time <= schedule->timing[piece].forward - MOST_LEAD;
             step++)
            due += step->end_segment - step->first_segment;
        for (int left = segments_in(&schedule->piece[piece]); left > 0; left--) task++->after = due;
    }
}

/* The most rows that the lead can sweep from a cached segment on, before the trail has passed it.
 */
static Row longest_lead(const Portion *portion, const SegmentPlan *plan) {
    Row longest = 0;
    int held = 0; /* The first forward task that waits for this trail task. */
    for (int index = 0; index < portion->tasks[TRAIL]; index++) {
        const Task *task = &portion->task[TRAIL][index];
        while (held < portion->segments && portion->task[LEAD][held].after <= index) held++;
        const Row lead =
            portion->segment[held].first_slice - portion->segment[task->segment].first_slice;
        if (!task->is_residual && plan[task->segment].stays_cached && lead > longest)
            longest = lead;
    }
    return longest * SLICE;
}

static void create_ring(Portion *portion, const SegmentPlan *plan) {
    const Row length = longest_lead(portion, plan);
    if (length == 0) return;
    const Row first = portion->segment[0].first_slice;
    if (length == (portion->segment[portion->segments].first_slice - first) * SLICE) return;
    /* A segment that starts near the end runs on past it. */
    portion->ring = memory_allocate(length + SEGMENT_SLICES * SLICE, sizeof(double));
    for (int own = 0; own < portion->segments; own++) {
        Segment *segment = &portion->segment[own];
        if (plan[own].stays_cached)
            segment->ring_place = (segment->first_slice - first) * SLICE % length;
    }
}

static void plan_portion(void *context, Team team) {
    const Planner *planner = context;
    const int *first_segment = planner->timetable.first_segment + team.self;
    const int *first_piece = planner->schedule->first_piece + team.self;
    const size_t segments = first_segment[1] - first_segment[0];
    Portion *portion = &planner->portions[team.self];
    portion->segment = memory_allocate(segments + 1, sizeof(Segment));
    portion->task[LEAD] = memory_allocate(segments, sizeof(Task));

    TrailStep *steps = memory_allocate(first_piece[1] - first_piece[0], 2 * sizeof(TrailStep));
    const int count = add_pieces(planner, team.self, steps);
    fill_trail(planner, team.self, steps, count);
    if (planner->interleaved) tie_lead(planner, team.self, steps, count);
    create_ring(portion, planner->timetable.segment + first_segment[0]);
    memory_release(steps);
}

Timetable timetable_create(const Schedule *schedule, bool interleaved, Portion *portions) {
    int *first = memory_allocate((size_t)schedule->threads + 1, sizeof(int));
    for (int thread = 0, piece = 0; thread < schedule->threads; thread++)
        for (first[thread + 1] = first[thread]; piece < schedule->first_piece[thread + 1]; piece++)
            first[thread + 1] += segments_in(&schedule->piece[piece]);
    const Timetable timetable = {first,
                                 memory_allocate(first[schedule->threads], sizeof(SegmentPlan)),
                                 memory_allocate(schedule->length / SLICE, sizeof(int))};
    threads_run(plan_portion, &(Planner){schedule, interleaved, portions, timetable});
    return timetable;
}

void timetable_destroy(Timetable *timetable) {
    memory_release(timetable->first_segment);
    memory_release(timetable->segment);
    memory_release(timetable->segment_of);
}
