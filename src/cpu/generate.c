#include "cpu/host.h"

#include "problem/generate_row.h"

static void generate_line(const Problem *problem, int depth, int y, int z) {
    const Level *level = &problem->level[depth];
    const Box box = level->box;
    for (int x = 0; x < box.size[0]; x++) {
        const Point point = {x, y, z};
        const Row row = box_row(&box, point);
        if (level->matrix.start)
            generate_matrix_row(&problem->stencil, &box, point, &level->matrix);
        if (level->injected) level->injected[row] = generate_injected_row(&level[-1].box, point);
        if (depth == 0) problem->rhs[row] = stencil_rhs(&box, point);
    }
}

static void generate_share(void *context, Team team) {
    const Problem *problem = context;
    for (int depth = 0; depth < LEVELS; depth++) {
        const int *size = problem->level[depth].box.size;
        const Range lines = team_share(team, (int64_t)size[1] * size[2]);
        for (int line = (int)lines.begin; line < lines.end; line++)
            generate_line(problem, depth, line % size[1], line / size[1]);
    }
}

void cpu_generate(Device *device, Problem *problem) {
    (void)device;
    threads_run(generate_share, problem);
}
