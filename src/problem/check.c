/* Compares a generated problem with HPCG's definition. It shares no logic with the generator: it
 * works from global coordinates, and learns what a halo's column stands for by asking its owner. */
#include "problem/problem.h"

#include "base/memory.h"
#include "machine/ranks.h"
#include "machine/threads.h"

#include <inttypes.h>

static const double DIAGONAL = 26.0, OFF_DIAGONAL = -1.0;

/* One thread's findings. */
typedef struct {
    Offset entries;
    Row surface_rows;
    Refusal fault; /* Empty if there is none. */
} Findings;

/* A level is checked a plane at a time, so that a GPU's matrix need not fit the host. */
typedef struct {
    const Problem *problem;
    int level;
    const Box *box;
    GlobalRow *halo; /* The global row of each off-rank column. */
    Findings *findings;

    int z; /* The plane in hand, and its parts in host memory. */
    const Offset *start;
    const Row *column;
    const double *value, *rhs;
    Offset first_entry, entries;
} Inspection;

typedef struct {
    Offset count;
    const Row *column;
    const double *value;
} RowEntries;

/* Part of an array of the device's. A copy, where one is needed, replaces the one in *copy. */
static const void *view(Device *device, const void *items, size_t bytes, void **copy) {
    if (!device->own_memory) return items;
    if (!*copy || memory_bytes(*copy) < bytes) {
        memory_release(*copy);
        *copy = memory_allocate(bytes, 1);
    }
    device->ops->read(device, *copy, items, bytes);
    return *copy;
}

static GlobalRow global_row_at(const Box *box, int64_t x, int64_t y, int64_t z) {
    return box->origin[0] + x +
           box->global[0] * (box->origin[1] + y + box->global[1] * (box->origin[2] + z));
}

/* Local coordinates from `at` - 1 to `at` + 1, as far as they are inside the global grid. */
static Range reach_of(const Box *box, int axis, int at) {
    const int64_t global = box->origin[axis] + at;
    return (Range){at - (global > 0), at + 1 + (global < box->global[axis] - 1)};
}

static Offset length_of(Range range) {
    return range.end - range.begin;
}

static Offset reach_of_all(const Box *box, int axis) {
    Offset total = 0;
    for (int at = 0; at < box->size[axis]; at++) total += length_of(reach_of(box, axis, at));
    return total;
}

static bool is_below(int64_t value, int64_t end) {
    return (uint64_t)value < (uint64_t)end;
}

static bool column_is_at(const Inspection *inspection, Row column, int64_t x, int64_t y,
                         int64_t z) {
    const Box *box = inspection->box;
    if (is_below(x, box->size[0]) && is_below(y, box->size[1]) && is_below(z, box->size[2]))
        return column == x + box->size[0] * (y + box->size[1] * z);
    const int64_t item = (int64_t)column - box->rows;
    return is_below(item, inspection->problem->level[inspection->level].halo.count) &&
           inspection->halo[item] == global_row_at(box, x, y, z);
}

static bool entries_are_right(const Inspection *inspection, Point point, RowEntries row,
                              Refusal *fault) {
    const Box *box = inspection->box;
    const Range xs = reach_of(box, 0, point.x), ys = reach_of(box, 1, point.y),
                zs = reach_of(box, 2, point.z);
    const Offset count = length_of(xs) * length_of(ys) * length_of(zs);
    if (row.count != count)
        return refuse(fault, "has %" PRId64 " entries instead of %" PRId64, row.count, count);
    int entry = 0;
    for (int64_t z = zs.begin; z < zs.end; z++) {
        for (int64_t y = ys.begin; y < ys.end; y++) {
            for (int64_t x = xs.begin; x < xs.end; x++, entry++) {
                if (!column_is_at(inspection, row.column[entry], x, y, z))
                    return refuse(fault, "has the wrong column in entry %d", entry);
                const bool is_diagonal = x == point.x && y == point.y && z == point.z;
                if (row.value[entry] != (is_diagonal ? DIAGONAL : OFF_DIAGONAL))
                    return refuse(fault, "has the value %.17g in entry %d", row.value[entry],
                                  entry);
            }
        }
    }
    return true;
}

static bool surface_is_right(const Inspection *inspection, Point point, RowEntries entries,
                             Findings *findings) {
    const Box *box = inspection->box;
    bool crosses = false;
    for (Offset entry = 0; entry < entries.count; entry++)
        crosses |= entries.column[entry] >= box->rows;
    if (!crosses) return true;
    findings->surface_rows++;
    const Halo *halo = &inspection->problem->level[inspection->level].halo;
    const Row row = box_row(box, point),
              place = count_below(halo->surface, halo->surface_count, row);
    return (place < halo->surface_count && halo->surface[place] == row) ||
           refuse(&findings->fault, "is missing from the surface");
}

/* Without a stored matrix, it checks the row that the matrix-free reference uses. */
static bool row_is_right(const Inspection *inspection, Point point, Findings *findings) {
    const Row in_plane = point.x + inspection->box->size[0] * point.y;
    Row column[DIRECTIONS];
    double value[DIRECTIONS];
    RowEntries row = {0, column, value};
    if (inspection->start) {
        const Offset begin = inspection->start[in_plane], end = inspection->start[in_plane + 1];
        const Offset first = inspection->first_entry;
        if (begin < first || end < begin || end > first + inspection->entries)
            return refuse(&findings->fault, "starts or ends in the wrong place");
        row = (RowEntries){end - begin, inspection->column + (begin - first),
                           inspection->value + (begin - first)};
    } else {
        row.count =
            stencil_row(&inspection->problem->stencil, inspection->box, point, column, value);
    }
    findings->entries += row.count;
    if (!entries_are_right(inspection, point, row, &findings->fault)) return false;
    const double rhs = DIAGONAL + (double)(row.count - 1) * OFF_DIAGONAL;
    if (inspection->rhs && inspection->rhs[in_plane] != rhs)
        return refuse(&findings->fault, "has the right-hand side %.17g instead of %g",
                      inspection->rhs[in_plane], rhs);
    return surface_is_right(inspection, point, row, findings);
}

static void inspect_lines(void *context, Team team) {
    const Inspection *inspection = context;
    const Box *box = inspection->box;
    Findings *findings = &inspection->findings[team.self];
    const Range lines = team_share(team, box->size[1]);
    for (Point point = {0, (int)lines.begin, inspection->z}; point.y < lines.end; point.y++) {
        for (point.x = 0; point.x < box->size[0]; point.x++) {
            if (row_is_right(inspection, point, findings)) continue;
            const Refusal cause = findings->fault;
            refuse(&findings->fault, "row %" PRId64 " %.200s",
                   global_row_at(box, point.x, point.y, point.z), cause.text);
            return;
        }
    }
}

static __attribute__((noreturn)) void fail(int level, const char *fault) {
    fatal("The generated problem is wrong on level %d: %s.", level, fault);
}

static void inspect_planes(Inspection *inspection) {
    const Problem *problem = inspection->problem;
    const Matrix *matrix = &problem->level[inspection->level].matrix;
    const Box *box = inspection->box;
    const size_t plane = (size_t)box->size[0] * box->size[1];
    const Offset entries_in_plane = reach_of_all(box, 0) * reach_of_all(box, 1);
    Device *device = problem->device;
    void *start = NULL, *column = NULL, *value = NULL, *rhs = NULL;
    for (int z = 0; z < box->size[2]; z++) {
        const Offset first = inspection->first_entry += inspection->entries;
        const Offset count = inspection->entries =
            entries_in_plane * length_of(reach_of(box, 2, z));
        inspection->z = z;
        if (matrix->start) {
            inspection->start =
                view(device, matrix->start + z * plane, (plane + 1) * sizeof(Offset), &start);
            inspection->column = view(device, matrix->column + first, count * sizeof(Row), &column);
            inspection->value = view(device, matrix->value + first, count * sizeof(double), &value);
        }
        if (inspection->level == 0)
            inspection->rhs = view(device, problem->rhs + z * plane, plane * sizeof(double), &rhs);
        threads_run(inspect_lines, inspection);
        for (int thread = 0; thread < threads_count(); thread++)
            if (inspection->findings[thread].fault.text[0])
                fail(inspection->level, inspection->findings[thread].fault.text);
    }
    memory_release(start);
    memory_release(column);
    memory_release(value);
    memory_release(rhs);
}

/* Sends the rows' global numbers along the halo's own routes. */
static GlobalRow *exchange_global_rows(const Level *level) {
    const Halo *halo = &level->halo;
    if (ranks_total(halo->count) == 0) return NULL;
    GlobalRow *global = memory_allocate(halo->count, sizeof *global);
    double *outbox = memory_allocate(halo->sent_count + 2 * (size_t)halo->count, sizeof *outbox);
    for (Row item = 0; item < halo->sent_count; item++) {
        const Point point = box_point(&level->box, halo->sent[item]);
        outbox[item] = (double)global_row_at(&level->box, point.x, point.y, point.z);
    }
    double *const inbox[2] = {outbox + halo->sent_count, outbox + halo->sent_count + halo->count};
    Channel *channel = channel_open(NULL, &halo->routes, outbox, inbox);
    channel_send(channel);
    const double *answers = channel_wait(channel);
    for (Row item = 0; item < halo->count; item++) global[item] = (GlobalRow)answers[item];
    channel_destroy(channel);
    memory_release(outbox);
    return global;
}

static void check_rows(const Problem *problem, int level) {
    const Level *source = &problem->level[level];
    Inspection inspection = {.problem = problem,
                             .level = level,
                             .box = &source->box,
                             .halo = exchange_global_rows(source),
                             .findings = memory_allocate(threads_count(), sizeof(Findings))};
    inspect_planes(&inspection);
    Offset entries = 0;
    Row surface_rows = 0;
    for (int thread = 0; thread < threads_count(); thread++) {
        entries += inspection.findings[thread].entries;
        surface_rows += inspection.findings[thread].surface_rows;
    }
    memory_release(inspection.halo);
    memory_release(inspection.findings);
    if (surface_rows != source->halo.surface_count) fail(level, "the surface has too many rows");
    const int64_t all_rows = ranks_total(source->box.rows), all_entries = ranks_total(entries);
    if (all_rows != box_global_rows(&source->box) ||
        all_entries != box_global_nonzeros(&source->box))
        fail(level, "the ranks' rows or nonzeros do not add up to the whole grid's");
}

/* Coarse point (i, j, k) is injected from fine point (2i, 2j, 2k). */
static void check_injection(const Problem *problem, int level) {
    const Level *coarse = &problem->level[level];
    const int *size = coarse->box.size, *fine_size = coarse[-1].box.size;
    if (!coarse->injected) return;
    void *copy = NULL;
    const Row *injected =
        view(problem->device, coarse->injected, coarse->box.rows * sizeof(Row), &copy);
    for (int k = 0; k < size[2]; k++)
        for (int j = 0; j < size[1]; j++)
            for (int i = 0; i < size[0]; i++)
                if (*injected++ != 2 * (i + fine_size[0] * (j + fine_size[1] * k)))
                    fail(level, "a row is injected from the wrong one");
    memory_release(copy);
}

static void check_injected_surface(const Problem *problem, int level) {
    const Level *fine = &problem->level[level];
    const Halo *halo = &fine->halo;
    const int *size = fine[1].box.size;
    Row listed = 0;
    bool right = true;
    for (Row place = 0; place < halo->surface_count && right; place++) {
        const Point point = box_point(&fine->box, halo->surface[place]);
        if (point.x % 2 || point.y % 2 || point.z % 2) continue;
        const Row coarse = point.x / 2 + size[0] * (point.y / 2 + size[1] * (point.z / 2));
        right = listed < halo->injected_count && halo->injected_surface[listed] == place &&
                halo->injected_coarse[listed] == coarse;
        listed++;
    }
    if (!right || listed != halo->injected_count)
        fail(level, "the list of the surface's injected rows is wrong");
}

void problem_check(const Problem *problem) {
    for (int level = 0; level < LEVELS; level++) {
        check_rows(problem, level);
        if (level > 0) check_injection(problem, level);
        if (level < LEVELS - 1) check_injected_surface(problem, level);
    }
}
