#include "cpu/sparse/pack.h"

#include "base/memory.h"
#include "cpu/sparse/stream.h"
#include "cpu/sparse/tasks.h"

enum {
    /* The schedule visits rows all over the CSR matrix, so they are fetched this far ahead, and
     * their offsets twice as far. */
    PREFETCH_ROWS = 16,
    CACHE_LINE = 64,
};

typedef struct Packer Packer;

typedef struct {
    PackedLevel *packed;
    const Level *level;
    const Schedule *schedule;
    Ownership ownership;
    Techniques techniques;
    Packer **packer; /* One for each thread. */
    int end_stage;   /* Of the batch in hand. */
} Job;

/* One thread's work in hand. */
struct Packer {
    const Job *job;
    Share share;
    TaskPlanner planner;
    Entries lower[SLICE], upper[SLICE], injected[SLICE];
    Row slices_done, injected_done;
    int tasks_done;
};

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
static inline __attribute__((always_inline)) void prefetch_rows(const Job *job, Row position) {
    const Matrix *matrix = &job->level->matrix;
    if (position >= job->schedule->length - 2 * PREFETCH_ROWS) return;
    const Row far = job->schedule->row[position + 2 * PREFETCH_ROWS];
    const Row near = job->schedule->row[position + PREFETCH_ROWS];
    if (far >= 0) __builtin_prefetch(&matrix->start[far]);
    if (near < 0) return;
    const char *column = (const char *)&matrix->column[matrix->start[near]];
    const char *value = (const char *)&matrix->value[matrix->start[near]];
    for (size_t byte = 0; byte <= MAX_ROW_ENTRIES * sizeof(Row); byte += CACHE_LINE)
        __builtin_prefetch(column + byte);
    for (size_t byte = 0; byte <= MAX_ROW_ENTRIES * sizeof(double); byte += CACHE_LINE)
        __builtin_prefetch(value + byte);
}

/* Sorts the entries of the row at this position into L, D and U. */
static void split_row(Packer *packer, Row position, Entries *lower, Entries *upper) {
    const Job *job = packer->job;
    const Matrix matrix = job->level->matrix;
    const Row *position_of = job->schedule->position, row = job->schedule->row[position];
    const Row first = packer->share.first_slice * SLICE;
    const uint32_t owned = (uint32_t)packer->share.slices * SLICE;
    lower->count = upper->count = 0;
    if (row < 0) return; /* Padding. */
    int lower_count = 0, upper_count = 0;
    for (Offset entry = matrix.start[row], end = matrix.start[row + 1]; entry < end; entry++) {
        const Row column = matrix.column[entry];
        if (column == row) job->packed->diagonal[position] = matrix.value[entry];
        if (column == row || column >= matrix.rows) continue;
        const Row place = position_of[column];
        /* A thread's own positions ascend in the order of the forward sweep. */
        const bool is_lower =
            (uint32_t)(place - first) < owned
                ? place < position
                : planner_depend(&packer->planner, position / SLICE, place / SLICE) == FORWARD;
        if (is_lower)
            lower->column[lower_count] = place, lower->value[lower_count++] = matrix.value[entry];
        else
            upper->column[upper_count] = place, upper->value[upper_count++] = matrix.value[entry];
    }
    lower->count = lower_count;
    upper->count = upper_count;
}

/* Copies a row of L into the injected part, if this position is the next injected one. */
static void copy_if_injected(Packer *packer, Row position, const Entries *lower) {
    Share *share = &packer->share;
    const Row *fine = packer->job->packed->injection.fine;
    if (packer->injected_done == share->injected_count ||
        fine[share->first_injected + packer->injected_done] != position)
        return;
    int lane = packer->injected_done++ % SLICE;
    packer->injected[lane++] = *lower;
    if (lane < SLICE && packer->injected_done < share->injected_count) return;
    for (; lane < SLICE; lane++) packer->injected[lane].count = 0;
    stream_append(&share->injected, packer->injected,
                  uses(packer->job->techniques, TECHNIQUE_SHORT_INDICES));
}

static void pack_slice(Packer *packer, Row slice) {
    for (int lane = 0; lane < SLICE; lane++) {
        const Row position = slice * SLICE + lane;
        prefetch_rows(packer->job, position);
        split_row(packer, position, &packer->lower[lane], &packer->upper[lane]);
        copy_if_injected(packer, position, &packer->lower[lane]);
    }
    stream_append(&packer->share.lower, packer->lower,
                  uses(packer->job->techniques, TECHNIQUE_SHORT_INDICES));
    stream_append(&packer->share.upper, packer->upper,
                  uses(packer->job->techniques, TECHNIQUE_SHORT_INDICES));
}

static void pack_coupling(const Job *job, Team team, Share *share) {
    const Matrix *matrix = &job->level->matrix;
    const Halo *halo = &job->level->halo;
    const Range slices = team_share(team, groups_of(halo->surface_count, SLICE));
    const Row end =
        slices.end * SLICE < halo->surface_count ? (Row)slices.end * SLICE : halo->surface_count;
    share->first_coupled = (Row)slices.begin * SLICE;
    share->coupled_count = end > share->first_coupled ? end - share->first_coupled : 0;
    share->coupling = stream_create(0, 0, uses(job->techniques, TECHNIQUE_SHORT_INDICES));
    for (Row first = share->first_coupled; first < end; first += SLICE) {
        Entries rows[SLICE];
        for (int lane = 0; lane < SLICE; lane++) {
            rows[lane].count = 0;
            if (first + lane >= end) continue;
            const Row row = halo->surface[first + lane];
            for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
                if (matrix->column[entry] >= matrix->rows)
                    entries_add(&rows[lane], matrix->column[entry] - matrix->rows,
                                matrix->value[entry]);
        }
        stream_append(&share->coupling, rows, uses(job->techniques, TECHNIQUE_SHORT_INDICES));
    }
}

static void create_streams(const Job *job, Share *share) {
    const Matrix *matrix = &job->level->matrix;
    const Injection *injection = &job->packed->injection;
    const double per_position =
        (double)(matrix->start[matrix->rows] - matrix->rows) / 2 / job->schedule->length;
    if (uses(job->techniques, TECHNIQUE_INJECTED_RESIDUAL)) {
        const Row begin = share->first_slice * SLICE, end = begin + share->slices * SLICE;
        share->first_injected = count_below(injection->fine, injection->count, begin);
        share->injected_count =
            count_below(injection->fine, injection->count, end) - share->first_injected;
    }
    const bool short_indices = uses(job->techniques, TECHNIQUE_SHORT_INDICES);
    const Offset entries = (Offset)(per_position * share->slices * SLICE);
    share->lower = stream_create(share->slices, entries, short_indices);
    share->upper = stream_create(share->slices, entries, short_indices);
    /* The injected rows' colour comes last, so nearly all of their entries are in L. */
    const double per_injected = (job->schedule->smoother == SMOOTHER_LEVEL ? 1 : 2) * per_position;
    share->injected = stream_create((Row)groups_of(share->injected_count, SLICE),
                                    (Offset)(per_injected * share->injected_count), short_indices);
}

static void start_share(void *context, Team team) {
    const Job *job = context;
    Packer *packer = job->packer[team.self] = memory_allocate(1, sizeof *packer);
    packer->job = job;
    packer->planner = planner_create(&job->ownership, job->schedule, team.self, &packer->share);
    create_streams(job, &packer->share);
    pack_coupling(job, team, &packer->share);
}

static void pack_batch(void *context, Team team) {
    const Job *job = context;
    Packer *packer = job->packer[team.self];
    const Share *share = &packer->share;
    while (packer->tasks_done < share->tasks &&
           job->ownership.stage[share->first_slice + packer->slices_done] < job->end_stage) {
        Task *task = &share->task[packer->tasks_done++];
        for (Row slice = 0; slice < task->slices; slice++)
            pack_slice(packer, share->first_slice + packer->slices_done++);
        planner_close_task(&packer->planner, task);
    }
}

static void finish_share(void *context, Team team) {
    const Job *job = context;
    Packer *packer = job->packer[team.self];
    Share *share = &job->packed->share[team.self];
    *share = packer->share;
    stream_settle(&share->lower);
    stream_settle(&share->upper);
    stream_settle(&share->injected);
    stream_settle(&share->coupling);
    planner_destroy(&packer->planner);
    memory_release(packer);
}

/* After each batch of stages, the leading rows that are all packed give up their memory. */
static void pack_shares(Job *job) {
    const Matrix *matrix = &job->level->matrix;
    const Row *position = job->schedule->position;
    threads_run(start_share, job);
    for (Row done = 0; job->end_stage < job->schedule->stages;) {
        job->end_stage += (int)groups_of(job->schedule->stages, PACKING_BATCHES);
        threads_run(pack_batch, job);
        while (done < matrix->rows && job->ownership.stage[position[done] / SLICE] < job->end_stage)
            done++;
        memory_discard(matrix->column, (size_t)matrix->start[done] * sizeof(Row));
        memory_discard(matrix->value, (size_t)matrix->start[done] * sizeof(double));
    }
    threads_run(finish_share, job);
}

static size_t shares_bytes(const PackedLevel *packed) {
    return packed->lower_bytes + packed->upper_bytes + packed->injected_bytes +
           packed->coupling_bytes + packed->task_bytes;
}

PackedLevel pack_level(Cpu *cpu, const Level *level, const Schedule *schedule, Injection injection,
                       Techniques techniques) {
    Device *device = &cpu->base;
    PackedLevel packed = {
        .share = memory_allocate(cpu->threads, sizeof(Share)),
        .diagonal = device->ops->allocate(device, schedule->length, sizeof(double)),
        .injection = injection,
    };
    Job job = {&packed,    level,
               schedule,   ownership_create(schedule),
               techniques, .packer = memory_allocate(cpu->threads, sizeof(Packer *))};
    pack_shares(&job);
    memory_release(job.packer);
    ownership_destroy(&job.ownership);
    for (const Share *share = packed.share; share < packed.share + cpu->threads; share++) {
        packed.lower_bytes += stream_bytes(&share->lower);
        packed.upper_bytes += stream_bytes(&share->upper);
        packed.injected_bytes += stream_bytes(&share->injected);
        packed.coupling_bytes += stream_bytes(&share->coupling);
        packed.task_bytes += memory_bytes(share->task) + memory_bytes(share->wait);
    }
    device->live_bytes += shares_bytes(&packed);
    return packed;
}

void packed_level_destroy(Cpu *cpu, PackedLevel *packed) {
    Device *device = &cpu->base;
    for (Share *share = packed->share; share < packed->share + cpu->threads; share++) {
        stream_destroy(&share->lower);
        stream_destroy(&share->upper);
        stream_destroy(&share->injected);
        stream_destroy(&share->coupling);
        memory_release(share->task);
        memory_release(share->wait);
    }
    memory_release(packed->share);
    device->live_bytes -= shares_bytes(packed);
    device->ops->release(device, packed->diagonal);
    device->ops->release(device, packed->injection.fine);
    device->ops->release(device, packed->injection.coarse);
}
