#include "cpu/sparse/tasks.h"

#include "base/memory.h"
#include "machine/threads.h"

#include <stdlib.h>

/* Slices in a segment. With more, tasks cost less. With fewer, threads wait less for each other,
 * which counts where they share every stage. */
enum { LONG_SEGMENT = 128, SHORT_SEGMENT = 16 };

typedef struct {
    const Schedule *schedule;
    bool interleaved;
    Portion *portions;
    Timetable timetable;
} Planner;

/* One step of a whole piece. */
typedef struct {
    Step step;
    int round, time;
    const Timing *timing;
    int first_segment, end_segment;
} PieceStep;

static Row segment_slices(const Schedule *schedule) {
    return schedule->tiles || schedule->threads == 1 ? LONG_SEGMENT : SHORT_SEGMENT;
}

static int segments_in(const Schedule *schedule, int index) {
    const Piece *piece = &schedule->piece[index];
    return (int)groups_of(piece->bundles * piece->depth, segment_slices(schedule));
}

double tasks_footprint(double rows) {
    return rows / SLICE / SHORT_SEGMENT * (double)(sizeof(Segment) + STEPS * sizeof(Task));
}

/* The order that schedule.h calls safe. Forward steps already lie in it. */
static int compare_steps(const void *first, const void *second) {
    const PieceStep *a = first, *b = second;
    if (a->round != b->round) return a->round - b->round;
    if (a->time != b->time) return a->time - b->time;
    if (a->step != b->step) return (int)a->step - (int)b->step;
    if (a->step == STEP_FORWARD) return a->first_segment - b->first_segment;
    if (a->timing->forward != b->timing->forward) return b->timing->forward - a->timing->forward;
    if (a->timing->stage != b->timing->stage) return b->timing->stage - a->timing->stage;
    return b->first_segment - a->first_segment;
}

static void cut_piece(const Planner *planner, int thread, int index) {
    const Piece *piece = &planner->schedule->piece[index];
    const Timetable *timetable = &planner->timetable;
    Portion *portion = &planner->portions[thread];
    const Row end = piece->first_slice + piece->bundles * piece->depth;
    const Row slices = segment_slices(planner->schedule);
    for (Row first = piece->first_slice; first < end; first += slices) {
        const int own = portion->segments++, segment = timetable->first_segment[thread] + own;
        const Row next = first + slices < end ? first + slices : end;
        for (Row slice = first; slice < next; slice++) timetable->segment_of[slice] = segment;
        timetable->segment[segment] = (SegmentPlan){thread, planner->schedule->timing[index].stage,
                                                    .task[STEP_RESIDUAL] = NEVER};
        portion->segment[own] = (Segment){.first_slice = first, .ring_place = -1};
        portion->segment[own + 1].first_slice = next;
    }
}

/* Returns the number of steps, which it lists in order. */
static int cut_pieces(const Planner *planner, int thread, PieceStep *steps) {
    const Schedule *schedule = planner->schedule;
    const Portion *portion = &planner->portions[thread];
    int count = 0;
    for (int piece = schedule->first_piece[thread]; piece < schedule->first_piece[thread + 1];
         piece++) {
        const Timing *timing = &schedule->timing[piece];
        const int time[STEPS] = {timing->forward, timing->backward, timing->residual};
        const int first_segment = portion->segments;
        cut_piece(planner, thread, piece);
        for (Step step = 0; step < STEPS && time[step] != NEVER; step++)
            steps[count++] = (PieceStep){step,          planner->interleaved ? 0 : (int)step,
                                         time[step],    timing,
                                         first_segment, portion->segments};
    }
    qsort(steps, count, sizeof *steps, compare_steps);
    return count;
}

static void add_tasks(const Planner *planner, int thread, const PieceStep *step) {
    Portion *portion = &planner->portions[thread];
    SegmentPlan *plan = planner->timetable.segment + planner->timetable.first_segment[thread];
    const bool is_cached[STEPS] = {false, step->timing->stays_cached,
                                   step->timing->residual_is_cached};
    for (int turn = 0; turn < step->end_segment - step->first_segment; turn++) {
        const int own =
            step->step == STEP_FORWARD ? step->first_segment + turn : step->end_segment - 1 - turn;
        plan[own].task[step->step] = portion->tasks;
        portion->task[portion->tasks++] =
            (Task){own, step->step, .is_cached = planner->interleaved && is_cached[step->step],
                   .has_residual = step->timing->residual != NEVER};
    }
}

static bool uses_ring(const Task *task) {
    return task->step == STEP_BACKWARD && task->is_cached;
}

/* The most rows that the forward sweep covers, from a segment that uses the ring on, before that
 * segment's backward step. */
static Row longest_lead(const Portion *portion) {
    Row longest = 0, front = 0;
    for (const Task *task = portion->task; task < portion->task + portion->tasks; task++) {
        const Segment *segment = &portion->segment[task->segment];
        if (task->step == STEP_FORWARD) front = segment[1].first_slice;
        if (uses_ring(task) && front - segment->first_slice > longest)
            longest = front - segment->first_slice;
    }
    return longest * SLICE;
}

static void create_ring(Portion *portion) {
    const Row length = longest_lead(portion);
    if (length == 0) return;
    const Row first = portion->segment[0].first_slice;
    if (length == (portion->segment[portion->segments].first_slice - first) * SLICE) return;
    /* A segment that starts near the end runs on past it. */
    portion->ring = memory_allocate(length + LONG_SEGMENT * SLICE, sizeof(double));
    for (const Task *task = portion->task; task < portion->task + portion->tasks; task++) {
        Segment *segment = &portion->segment[task->segment];
        if (uses_ring(task)) segment->ring_place = (segment->first_slice - first) * SLICE % length;
    }
}

static void plan_portion(void *context, Team team) {
    const Planner *planner = context;
    const int *first_segment = planner->timetable.first_segment + team.self;
    const int *first_piece = planner->schedule->first_piece + team.self;
    const size_t segments = first_segment[1] - first_segment[0];
    Portion *portion = &planner->portions[team.self];
    portion->segment = memory_allocate(segments + 1, sizeof(Segment));
    portion->task = memory_allocate(segments, STEPS * sizeof(Task));

    PieceStep *steps = memory_allocate(first_piece[1] - first_piece[0], STEPS * sizeof(PieceStep));
    const int count = cut_pieces(planner, team.self, steps);
    for (int index = 0; index < count; index++) add_tasks(planner, team.self, &steps[index]);
    create_ring(portion);
    memory_release(steps);
}

Timetable timetable_create(const Schedule *schedule, bool interleaved, Portion *portions) {
    int *first = memory_allocate((size_t)schedule->threads + 1, sizeof(int));
    for (int thread = 0, piece = 0; thread < schedule->threads; thread++)
        for (first[thread + 1] = first[thread]; piece < schedule->first_piece[thread + 1]; piece++)
            first[thread + 1] += segments_in(schedule, piece);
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
