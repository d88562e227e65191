/* A caller's levels as a Problem, by the set-up that HPCG's own problem goes through. */
#include "library/library.h"

#include "base/memory.h"
#include "problem/assembly.h"

#include <string.h>

typedef struct {
    const swift_hpcg_level *given;
    const Matrix *matrix;
} Copy;

static void supply_rows(const void *context, Localizer *localizer, Team team) {
    const Copy *copy = context;
    const swift_hpcg_level *given = copy->given;
    const Range share = team_share(team, given->rows);
    for (Row row = (Row)share.begin; row < share.end; row++) {
        const Offset start = given->start[row], count = given->start[row + 1] - start;
        localize_row(localizer, row, given->column + start, count, copy->matrix->column + start);
        memcpy(copy->matrix->value + start, given->value + start, count * sizeof(double));
        copy->matrix->start[row + 1] = start + count;
    }
}

static bool import_matrix(Device *device, const Input *input, Level *level, Refusal *refusal) {
    Group *group = device->group;
    Directory directory = directory_create(group, input);
    const bool knows_owners = group_is_sound(group, refusal);
    if (knows_owners) {
        level->matrix.rows = input->given.rows;
        level_allocate_matrix(device, level, input->entries);
        assemble_level(device, level,
                       &(RowSource){.owners = {input->rank, directory_rows_around, &directory},
                                    .most_crossings = input->most_crossings,
                                    .supply = supply_rows,
                                    .context = &(Copy){&input->given, &level->matrix}});
    }
    directory_destroy(&directory);
    return knows_owners &&
           group_accepts(group, input_has_no_duplicate(input, level, refusal), refusal) &&
           pattern_is_symmetric(group, input, refusal);
}

static bool import_injection(Device *device, const Input *input, Level *coarse, Refusal *refusal) {
    Level *fine = coarse - 1;
    const Row rows = input->given.rows;
    if (!group_accepts(device->group, input_injects_once(input, fine->matrix.rows, refusal),
                       refusal))
        return false;
    coarse->injected = device->ops->allocate(device, rows, sizeof(Row));
    if (rows > 0) memcpy(coarse->injected, input->given.injected, rows * sizeof(Row));
    assemble_injection(fine, coarse);
    return true;
}

Problem *problem_import(Device *device, int levels, const Input *inputs, Refusal *refusal) {
    Problem *problem = memory_allocate(1, sizeof *problem);
    *problem = (Problem){.device = device, .levels = levels};
    for (int level = 0; level < levels; level++) {
        Level *target = &problem->level[level];
        if (import_matrix(device, &inputs[level], target, refusal) &&
            (level == 0 || import_injection(device, &inputs[level], target, refusal)))
            continue;
        problem_destroy(problem);
        return NULL;
    }
    return problem;
}
