#include "test_problem.h"

#include "base/memory.h"
#include "cpu/cpu.h"
#include "random.h"

#include <string.h>

enum {
    MAX_ROW_ENTRIES = 32,
    HALO_COLUMNS = 100,
    MOST_HALO_ENTRIES = 3,
    MOST_NEIGHBOURS = MAX_ROW_ENTRIES - 1 - MOST_HALO_ENTRIES,
};

typedef struct {
    int count;
    Row column[MAX_ROW_ENTRIES];
} Neighbours;

static void join(Neighbours *graph, Row a, Row b) {
    if (a == b || graph[a].count >= MOST_NEIGHBOURS || graph[b].count >= MOST_NEIGHBOURS) return;
    for (int index = 0; index < graph[a].count; index++)
        if (graph[a].column[index] == b) return;
    graph[a].column[graph[a].count++] = b;
    graph[b].column[graph[b].count++] = a;
}

/* Some rows have no neighbour and some the most; chains of adjacent rows vary in length. */
static Neighbours *random_graph(Row rows, Row reach, uint64_t *seed) {
    Neighbours *graph = memory_allocate(rows, sizeof *graph);
    for (Row row = 1; row < rows; row++) {
        if (random_below(seed, 8)) join(graph, row, row - 1);
        for (int edges = random_below(seed, 4) * random_below(seed, 8); edges > 0; edges--)
            join(graph, row, row - 1 - random_below(seed, row < reach ? row : reach));
    }
    return graph;
}

static void allocate_matrix(Matrix *matrix, Row rows) {
    *matrix = (Matrix){rows, memory_allocate((size_t)rows + 1, sizeof(Offset)),
                       memory_allocate((size_t)rows * MAX_ROW_ENTRIES, sizeof(Row)),
                       memory_allocate((size_t)rows * MAX_ROW_ENTRIES, sizeof(double))};
}

static void fill_unstructured(Level *level, Row rows, Row reach, uint64_t *seed) {
    Neighbours *graph = random_graph(rows, reach, seed);
    Matrix *matrix = &level->matrix;
    allocate_matrix(matrix, rows);
    level->halo = (Halo){.count = HALO_COLUMNS, .surface = memory_allocate(rows, sizeof(Row))};
    level->box = (Box){.rows = rows, .columns = rows + HALO_COLUMNS};
    for (Row row = 0; row < rows; row++) {
        Neighbours *own = &graph[row];
        own->column[own->count++] = row;
        if (random_below(seed, 5) == 0) {
            level->halo.surface[level->halo.surface_count++] = row;
            const Row first = rows + random_below(seed, HALO_COLUMNS - MOST_HALO_ENTRIES);
            for (int extra = random_below(seed, MOST_HALO_ENTRIES); extra >= 0; extra--)
                own->column[own->count++] = first + extra;
        }
        Offset entry = matrix->start[row];
        for (; own->count > 0; entry++) {
            Row *picked = &own->column[random_below(seed, own->count)];
            matrix->column[entry] = *picked;
            matrix->value[entry] =
                *picked == row ? 20 + 4 * random_signed(seed) : random_signed(seed);
            *picked = own->column[--own->count];
        }
        matrix->start[row + 1] = entry;
    }
    memory_release(graph);
}

static Problem create_unstructured(TestProblem wanted) {
    Problem problem = {.levels = LEVELS};
    uint64_t *seed = &wanted.seed;
    fill_unstructured(&problem.level[0], wanted.rows, wanted.reach, seed);
    for (Level *level = problem.level + 1; level < problem.level + LEVELS; level++) {
        enum { COARSENING = 5 };
        const Row rows = level[-1].matrix.rows / COARSENING;
        fill_unstructured(level, rows, wanted.reach, seed);
        level->injected = memory_allocate(rows, sizeof(Row));
        for (Row row = 0; row < rows; row++)
            level->injected[rows - 1 - row] = COARSENING * row + random_below(seed, COARSENING);
    }
    return problem;
}

/* The CPU's blocks are plain host memory, so they outlive it. */
static Problem create_stencil(TestProblem wanted) {
    Stencil stencil;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        stencil.weight[direction] = random_signed(&wanted.seed);
    stencil.weight[CENTRE] += 20.0;
    Device *cpu = cpu_create("auto", &(Refusal){0});
    Problem *made = problem_create_for_rank(cpu, &wanted.domain, wanted.rank, stencil, true);
    Problem problem = *made;
    problem.device = NULL;
    problem.rhs = NULL;
    memory_release(made->rhs);
    memory_release(made);
    cpu->ops->destroy(cpu);
    return problem;
}

Problem test_problem_create(TestProblem wanted) {
    return wanted.kind == TEST_STENCIL ? create_stencil(wanted) : create_unstructured(wanted);
}

void test_problem_destroy(Problem *problem) {
    for (Level *level = problem->level; level < problem->level + LEVELS; level++) {
        memory_release(level->matrix.start);
        memory_release(level->matrix.column);
        memory_release(level->matrix.value);
        memory_release(level->injected);
        halo_destroy(&level->halo);
    }
}

static void *send_block(Device *device, const void *block, size_t bytes) {
    if (!block) return NULL;
    void *copy = device->ops->allocate(device, bytes, 1);
    device->ops->write(device, copy, block, bytes);
    return copy;
}

static Row *copy_list(const Row *list) {
    const size_t bytes = memory_bytes(list);
    return list ? memcpy(memory_allocate(bytes, 1), list, bytes) : NULL;
}

Problem *test_problem_send(const Problem *host, Device *device, bool with_matrices) {
    Problem *problem = memory_allocate(1, sizeof *problem);
    *problem = *host;
    problem->device = device;
    problem->rhs = device->ops->allocate(device, host->level[0].matrix.rows, sizeof(double));
    for (Level *level = problem->level; level < problem->level + LEVELS; level++) {
        Halo *halo = &level->halo;
        halo->routes = (Routes){0};
        halo->sent = copy_list(halo->sent);
        halo->surface = copy_list(halo->surface);
        halo->injected_surface = copy_list(halo->injected_surface);
        halo->injected_coarse = copy_list(halo->injected_coarse);

        const Matrix source = level->matrix;
        const Row *injected = level->injected;
        level->matrix = (Matrix){.rows = source.rows};
        level->injected = NULL;
        if (!with_matrices) continue;
        const size_t entries = (size_t)source.start[source.rows];
        level->matrix.start = send_block(device, source.start, memory_bytes(source.start));
        level->matrix.column = send_block(device, source.column, entries * sizeof(Row));
        level->matrix.value = send_block(device, source.value, entries * sizeof(double));
        level->injected = send_block(device, injected, memory_bytes(injected));
    }
    return problem;
}
