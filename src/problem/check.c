/* Checks a generated problem against the definition, in global coordinates, a plane at a time. */
#include "problem/problem.h"

#include "base/failure.h"
#include "base/memory.h"
#include "device/device.h"
#include "machine/ranks.h"

#include <inttypes.h>

static int entries_by_definition(const Box *box, Point point) {
    const int at[3] = {point.x, point.y, point.z};
    int entries = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t global = box->origin[axis] + at[axis];
        entries *= 3 - (global == 0) - (global == box->global[axis] - 1);
    }
    return entries;
}

/* Returns the plane's entries. `start` and `rhs` are NULL where the level has none. */
static int64_t check_plane(const Box *box, int z, const Offset *start, const double *rhs) {
    int64_t total = 0;
    for (int y = 0, index = 0; y < box->size[1]; y++) {
        for (int x = 0; x < box->size[0]; x++, index++) {
            const int entries = entries_by_definition(box, (Point){x, y, z});
            if (start && start[index + 1] - start[index] != entries)
                fatal("The row of point (%d, %d, %d) has %" PRId64 " entries instead of %d.", x, y,
                      z, start[index + 1] - start[index], entries);
            if (rhs && rhs[index] != DIRECTIONS - entries)
                fatal("The right-hand side at point (%d, %d, %d) is %g instead of %d.", x, y, z,
                      rhs[index], DIRECTIONS - entries);
            total += entries;
        }
    }
    return total;
}

static int64_t check_level(const Problem *problem, int depth) {
    Device *device = problem->device;
    const Level *level = &problem->level[depth];
    const size_t plane = (size_t)level->box.size[0] * level->box.size[1];
    Offset *start = level->matrix.start ? memory_allocate(plane + 1, sizeof *start) : NULL;
    double *rhs = depth == 0 ? memory_allocate(plane, sizeof *rhs) : NULL;
    int64_t total = 0;
    for (int z = 0; z < level->box.size[2]; z++) {
        if (start)
            device->ops->read(device, start, level->matrix.start + z * plane, memory_bytes(start));
        if (rhs) device->ops->read(device, rhs, problem->rhs + z * plane, memory_bytes(rhs));
        total += check_plane(&level->box, z, start, rhs);
    }
    memory_release(start);
    memory_release(rhs);
    return total;
}

void problem_check(const Problem *problem) {
    for (int depth = 0; depth < LEVELS; depth++) {
        const Box *box = &problem->level[depth].box;
        const int64_t entries = ranks_total(check_level(problem, depth));
        const int64_t rows = ranks_total(box->rows);
        if (rows != box_global_rows(box) || entries != box_global_nonzeros(box))
            fatal("Level %d has %" PRId64 " rows and %" PRId64 " nonzeros instead of %" PRId64
                  " and %" PRId64 ".",
                  depth, rows, entries, box_global_rows(box), box_global_nonzeros(box));
    }
}
