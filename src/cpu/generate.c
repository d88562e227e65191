/* HPCG's problem on the host. Global columns exist for one row at a time. */
#include "cpu/host.h"

#include "problem/assembly.h"
#include "problem/generator.h"

#include <string.h>

typedef struct {
    const Level *level;
    RowPatterns patterns;
} Generator;

static void generate_line(const Generator *generator, Localizer *localizer, Point point) {
    const Box box = generator->level->box;
    const Matrix matrix = generator->level->matrix;
    const Row first_row = box_row(&box, point);
    const GlobalRow first_global = box_global_row(&box, first_row);
    const int stride = generation_stride(&box, point.y, point.z, matrix.start);
    Offset start = stencil_row_start(&box, point);
    for (; point.x < box.size[0]; point.x += stride) {
        const RowPattern *pattern = row_pattern(&generator->patterns, &box, point);
        const Row row = first_row + point.x;
        GlobalRow global[DIRECTIONS];
        Row unstored[DIRECTIONS];
        for (int entry = 0; entry < DIRECTIONS; entry++)
            global[entry] = first_global + point.x + pattern->step[entry];
        localize_row(localizer, row, global, pattern->count,
                     matrix.start ? matrix.column + start : unstored);
        if (!matrix.start) continue;
        memcpy(matrix.value + start, pattern->value, pattern->count * sizeof(double));
        matrix.start[row + 1] = start += pattern->count;
    }
}

static Range share_of_lines(const Box *box, Team team) {
    return team_share(team, (int64_t)box->size[1] * box->size[2]);
}

static Point start_of_line(const Box *box, int64_t line) {
    return box_point(box, (Row)line * box->size[0]);
}

static void supply_rows(const void *context, Localizer *localizer, Team team) {
    const Generator *generator = context;
    const Box *box = &generator->level->box;
    const Range lines = share_of_lines(box, team);
    for (int64_t line = lines.begin; line < lines.end; line++)
        generate_line(generator, localizer, start_of_line(box, line));
}

static OwnedRows rows_around(const void *domain, GlobalRow row) {
    return domain_rows_around(domain, row);
}

static void generate_level(Problem *problem, int level) {
    Level *target = &problem->level[level];
    const Domain domain = domain_of_level(&problem->domain, level);
    Generator generator = {.level = target};
    const RowSource source = {.owners = {problem->rank, rows_around, &domain},
                              .most_crossings = target->box.columns - target->box.rows,
                              .supply = supply_rows,
                              .context = &generator};
    if (!target->matrix.start && source.most_crossings == 0) return;
    row_patterns_fill(&generator.patterns, &problem->stencil, &target->box);
    assemble_level(problem->device, target, &source);
}

/* The right-hand side on level 0, and the injections on the others. */
static void generate_vectors(void *context, Team team) {
    const Problem *problem = context;
    for (int level = 0; level < LEVELS; level++) {
        const Level *target = &problem->level[level];
        const Box box = target->box;
        const Range lines = share_of_lines(&box, team);
        for (int64_t line = lines.begin; line < lines.end; line++) {
            for (Point point = start_of_line(&box, line); point.x < box.size[0]; point.x++) {
                const Row row = box_row(&box, point);
                if (level == 0)
                    problem->rhs[row] = stencil_rhs(&box, point);
                else
                    target->injected[row] = generate_injected_row(&target[-1].box, point);
            }
        }
    }
}

void cpu_generate(Device *device, Problem *problem) {
    (void)device;
    threads_run(generate_vectors, problem);
    for (int level = 0; level < LEVELS; level++) {
        generate_level(problem, level);
        if (level > 0) assemble_injection(&problem->level[level - 1], &problem->level[level]);
    }
}
