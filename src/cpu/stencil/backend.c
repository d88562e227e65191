/* The matrix-free kernels, in natural order. They are outside HPCG's rules. */
#include "cpu/host.h"

#include "base/memory.h"
#include "solver/footprint.h"

/* Points in one plane of a strip. Three planes of it should stay in a core's cache, but thinner
 * strips read more of their neighbours' lines again. */
enum { STRIP_POINTS = 8192 };

typedef struct {
    Backend base;
    Cpu *cpu;
    const Problem *problem;
    Lattice lattice[LEVELS];
    double *uniform[LEVELS]; /* One line of the diagonal, then one of its inverse. */
    double *stand_in_inverse;
} MatrixFree;

/* One kernel's operands. */
typedef struct Operands {
    const MatrixFree *self;
    int level;
    const double *r, *in;
    double *out;
    bool from_zero;
    int visited_level; /* Whose lines `visit` takes. */
    void (*visit)(const struct Operands *operands, Lines lines);
} Operands;

static const Box *box_of(const MatrixFree *self, int level) {
    return &self->problem->level[level].box;
}

/* A thread takes a slab of planes, as it does in the vector kernels, and cuts it into strips along
 * y. */
static void visit_strips(void *context, Team team) {
    const Operands *operands = context;
    const int *size = box_of(operands->self, operands->visited_level)->size;
    const int height = (int)groups_of(STRIP_POINTS, size[0]), ny = size[1];
    const Range share = team_share(team, (int64_t)ny * size[2]);
    for (int strip = 0; strip < ny; strip += height) {
        for (int z = (int)(share.begin / ny); (int64_t)z * ny < share.end; z++) {
            const int first = (int)share.begin - z * ny, beyond = (int)share.end - z * ny;
            const int strip_end = strip + height < ny ? strip + height : ny;
            operands->visit(operands,
                            (Lines){z, first > strip ? first : strip,
                                    beyond < strip_end ? beyond : strip_end, +1, team.self});
        }
    }
}

static void multiply_lines(const Operands *operands, Lines lines) {
    Cpu *cpu = operands->self->cpu;
    cpu->partial[lines.thread].value += cpu->set->stencil->multiply(
        &operands->self->lattice[0], lines, operands->in, operands->out);
}

static void multiply(Backend *backend, const double *x, double *y, double *sum) {
    const MatrixFree *self = (MatrixFree *)backend;
    threads_run(visit_strips, &(Operands){self, .in = x, .out = y, .visit = multiply_lines});
    cpu_collect(self->cpu, ASSIGN, sum);
}

static void couple_share(void *context, Team team) {
    const Operands *operands = context;
    const Level *level = &operands->self->problem->level[operands->level];
    const Range share = team_share(team, level->halo.surface_count);
    for (int64_t k = share.begin; k < share.end; k++)
        operands->out[k] =
            stencil_halo_terms(&operands->self->problem->stencil, &level->box,
                               box_point(&level->box, level->halo.surface[k]), operands->in);
}

static void couple(Backend *backend, int level, const double *halo, double *terms) {
    threads_run(couple_share, &(Operands){(MatrixFree *)backend, level, .in = halo, .out = terms});
}

static void relax_lines(void *context, Lines lines) {
    const Operands *operands = context;
    Cpu *cpu = operands->self->cpu;
    const Relaxation relaxation = {&operands->self->lattice[operands->level], operands->from_zero,
                                   operands->r, operands->out};
    cpu->partial[lines.thread].value += cpu->set->stencil->relax(&relaxation, lines);
}

static void smooth(Operands operands, double *sum) {
    Cpu *cpu = operands.self->cpu;
    for (int step = +1; step >= -1; step -= 2)
        wavefront_run((Wavefront){box_of(operands.self, operands.level), step, relax_lines,
                                  &operands, cpu->progress});
    cpu_collect(cpu, ASSIGN, sum);
}

static void presmooth(Backend *backend, int level, const double *r, double *x) {
    smooth((Operands){(MatrixFree *)backend, level, r, .out = x, .from_zero = true}, NULL);
}

static void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    smooth((Operands){(MatrixFree *)backend, level, r, .out = x}, sum);
}

static void restrict_lines(const Operands *operands, Lines lines) {
    const Lattice *fine = &operands->self->lattice[operands->level];
    operands->self->cpu->set->stencil->restrict_residual(fine, fine + 1, lines, operands->r,
                                                         operands->in, operands->out);
}

static void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r) {
    threads_run(visit_strips, &(Operands){(MatrixFree *)backend, level, r, x, coarse_r,
                                          .visited_level = level + 1, .visit = restrict_lines});
}

static void prolong_lines(const Operands *operands, Lines lines) {
    const Lattice *fine = &operands->self->lattice[operands->level], *coarse = fine + 1;
    for (int y = lines.y; y < lines.end; y++) {
        const double *source = operands->in + lattice_line(coarse, y, lines.z);
        double *target = operands->out + lattice_line(fine, 2 * y, 2 * lines.z);
        for (ptrdiff_t x = 0; x < coarse->nx; x++) target[2 * x] += source[x];
    }
}

static void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    threads_run(visit_strips, &(Operands){(MatrixFree *)backend, level, .in = coarse_x, .out = x,
                                          .visited_level = level + 1, .visit = prolong_lines});
}

static void use_uniform_diagonal(MatrixFree *self, int level) {
    Lattice *lattice = &self->lattice[level];
    lattice->diagonal = (Field){self->uniform[level], 0, 0};
    lattice->inverse_diagonal = (Field){self->uniform[level] + lattice->line, 0, 0};
}

static void use_diagonal(Backend *backend, const double *diagonal) {
    MatrixFree *self = (MatrixFree *)backend;
    backend->device->ops->release(backend->device, self->stand_in_inverse);
    self->stand_in_inverse = NULL;
    use_uniform_diagonal(self, 0);
    if (!diagonal) return;
    Lattice *lattice = &self->lattice[0];
    self->stand_in_inverse = cpu_invert(self->cpu, backend->layout[0].length, diagonal);
    lattice->diagonal = (Field){diagonal + lattice->origin, lattice->line, lattice->plane};
    lattice->inverse_diagonal = lattice->diagonal;
    lattice->inverse_diagonal.first = self->stand_in_inverse + lattice->origin;
}

static void destroy(Backend *backend) {
    MatrixFree *self = (MatrixFree *)backend;
    use_diagonal(backend, NULL);
    for (int level = 0; level < LEVELS; level++) {
        backend->device->ops->release(backend->device, self->uniform[level]);
        backend->device->ops->release(backend->device, backend->layout[level].position);
    }
    memory_release(self);
}

/* Whole registers of zeros follow each line, a line of them each plane, and a plane each end. */
static Lattice shape_lattice(int nx, int ny) {
    const ptrdiff_t line = (groups_of(nx, VECTOR_GRAIN) + 1) * VECTOR_GRAIN,
                    plane = line * (ny + 1);
    return (Lattice){.nx = nx, .origin = plane + line + VECTOR_GRAIN, .line = line, .plane = plane};
}

static size_t vector_length(const Box *box) {
    const Lattice lattice = shape_lattice(box->size[0], box->size[1]);
    return (size_t)lattice_line(&lattice, 0, box->size[2] + 1);
}

static void number_lines(const Operands *operands, Lines lines) {
    const Box *box = box_of(operands->self, operands->level);
    Row *position = operands->self->base.layout[operands->level].position;
    for (int y = lines.y; y < lines.end; y++)
        for (int x = 0; x < box->size[0]; x++)
            position[box_row(box, (Point){x, y, lines.z})] =
                (Row)lattice_line(&operands->self->lattice[operands->level], y, lines.z) + x;
}

static void create_level(MatrixFree *self, int level) {
    Device *device = self->base.device;
    const Box *box = box_of(self, level);
    Lattice *lattice = &self->lattice[level];
    *lattice = shape_lattice(box->size[0], box->size[1]);
    lattice->stencil = self->problem->stencil;
    self->uniform[level] = device->ops->allocate(device, 2 * lattice->line, sizeof(double));
    for (int x = 0; x < lattice->nx; x++) {
        self->uniform[level][x] = lattice->stencil.weight[CENTRE];
        self->uniform[level][lattice->line + x] = 1.0 / lattice->stencil.weight[CENTRE];
    }
    use_uniform_diagonal(self, level);

    Layout *layout = &self->base.layout[level];
    *layout = (Layout){.length = (Row)vector_length(box),
                       .position = device->ops->allocate(device, box->rows, sizeof(Row)),
                       .smoother = SMOOTHER_LEVEL,
                       .detail = "natural order, in bands of lines"};
    threads_run(visit_strips,
                &(Operands){self, level, .visited_level = level, .visit = number_lines});
    /* Passes over a vector: 4 to presmooth, 2 to restrict and prolong, and 6 to postsmooth. */
    const double vector = (double)layout->length * sizeof(double);
    layout->cycle_bytes = (level < LEVELS - 1 ? 12 : 4) * vector;
    if (level == 0) self->base.multiply_bytes = 2 * vector;
}

Footprint cpu_stencil_footprint(const Box *box) {
    const double padding = (double)vector_length(box) / box->rows;
    double positions = 0.0;
    for (int level = 0; level < LEVELS; level++)
        positions += footprint_rows(box, level) * sizeof(Row);
    const double live = positions + footprint_of_solver(box, padding);
    return (Footprint){.live = live, .peak = live + footprint_of_validation(box, padding)};
}

Backend *cpu_stencil_create(Cpu *cpu, const Problem *problem) {
    static const BackendOps OPS = {multiply, couple,     presmooth,    restrict_residual,
                                   prolong,  postsmooth, use_diagonal, destroy};
    MatrixFree *self = memory_allocate(1, sizeof *self);
    self->base = (Backend){
        .ops = &OPS, .device = &cpu->base, .techniques = KERNEL_SET[KERNELS_STENCIL].techniques};
    self->cpu = cpu;
    self->problem = problem;
    for (int level = 0; level < LEVELS; level++) create_level(self, level);
    return &self->base;
}
