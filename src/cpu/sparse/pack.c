#include "cpu/sparse/packing.h"

#include "base/memory.h"

typedef struct {
    const Matrix *matrix;
    Offset *longest; /* For each thread. */
} Survey;

static void survey_rows(void *context, Team team) {
    const Survey *survey = context;
    const Offset *start = survey->matrix->start;
    const Range share = team_share(team, survey->matrix->rows);
    Offset longest = 0;
    for (int64_t row = share.begin; row < share.end; row++)
        if (start[row + 1] - start[row] > longest) longest = start[row + 1] - start[row];
    survey->longest[team.self] = longest;
}

static int longest_row(const Matrix *matrix, int threads) {
    Survey survey = {matrix, memory_allocate(threads, sizeof(Offset))};
    threads_run(survey_rows, &survey);
    Offset longest = 0;
    for (int thread = 0; thread < threads; thread++)
        if (survey.longest[thread] > longest) longest = survey.longest[thread];
    memory_release(survey.longest);
    return (int)longest;
}

static double bytes_of(const Stream *stream) {
    return stream_bytes((Mark){0}, stream->end);
}

static void measure_segment(PartSizes *parts, const Segment *segment, const Task *task,
                            const SegmentPlan *plan) {
    const double lower = stream_bytes(segment->lower, segment[1].lower);
    const double upper = stream_bytes(segment->upper, segment[1].upper);
    const double vector =
        (double)(segment[1].first_slice - segment->first_slice) * SLICE * sizeof(double);
    parts->lower += lower, parts->upper += upper, parts->vector += vector;
    if (task[plan->task[STEP_BACKWARD]].is_cached)
        parts->cached.lower += lower, parts->cached.upper += upper, parts->cached.vector += vector;
    if (plan->task[STEP_RESIDUAL] == NEVER) return;
    parts->residual_vector += vector;
    if (!task[plan->task[STEP_RESIDUAL]].is_cached)
        parts->uncached_residual += lower + upper + 2 * vector;
}

static void measure(const Packing *packing, int thread) {
    PackedLevel *packed = packing->packed;
    const Portion *portion = &packed->portion[thread];
    const SegmentPlan *plan = packing->timetable.segment + packing->timetable.first_segment[thread];
    for (int segment = 0; segment < portion->segments; segment++)
        measure_segment(&packed->parts, &portion->segment[segment], portion->task, &plan[segment]);
    const double injected = bytes_of(&portion->injected.stream);
    const double coupling = bytes_of(&portion->coupling.stream);
    packed->parts.injected_lower += injected;
    packed->parts.coupling += coupling;
    packed->bytes +=
        (size_t)(bytes_of(&portion->lower) + bytes_of(&portion->upper) + injected + coupling) +
        memory_bytes(portion->segment) + memory_bytes(portion->task) + memory_bytes(portion->wait) +
        memory_bytes(portion->ring);
}

PackedLevel pack_level(Cpu *cpu, const Level *level, const Schedule *schedule, Injection injection,
                       Techniques techniques) {
    Device *device = &cpu->base;
    PackedLevel packed = {
        .portion = memory_allocate(cpu->threads, sizeof(Portion)),
        .diagonal = device->ops->allocate(device, schedule->length, sizeof(double)),
        .injection = injection,
        .forms_residual = schedule->forms_residual,
        .parts.injected_rows = injection.count,
    };
    for (Portion *portion = packed.portion; portion < packed.portion + cpu->threads; portion++) {
        portion->fetches_ahead = schedule->outgrows_cache;
        portion->bypasses_cache = schedule->outgrows_cache && cpu->can_bypass_cache;
    }
    const bool interleaved = uses(techniques, TECHNIQUE_TILING);
    Packing packing = {&packed,    level,
                       schedule,   timetable_create(schedule, interleaved, packed.portion),
                       techniques, longest_row(&level->matrix, cpu->threads)};
    threads_run(pack_extracts, &packing);
    threads_run(pack_indices, &packing);
    pack_values(&packing);
    for (int thread = 0; thread < cpu->threads; thread++) measure(&packing, thread);
    timetable_destroy(&packing.timetable);
    device->live_bytes += packed.bytes;
    return packed;
}

void packed_level_destroy(Cpu *cpu, PackedLevel *packed) {
    Device *device = &cpu->base;
    for (Portion *portion = packed->portion; portion < packed->portion + cpu->threads; portion++) {
        stream_destroy(&portion->lower);
        stream_destroy(&portion->upper);
        stream_destroy(&portion->injected.stream);
        stream_destroy(&portion->coupling.stream);
        memory_release(portion->segment);
        memory_release(portion->task);
        memory_release(portion->wait);
        memory_release(portion->ring);
    }
    memory_release(packed->portion);
    device->live_bytes -= packed->bytes;
    device->ops->release(device, packed->diagonal);
    device->ops->release(device, packed->injection.fine);
    device->ops->release(device, packed->injection.coarse);
}
