/* The matrix-free kernels, in natural order. They are outside HPCG's rules. */
#include "cpu/host.h"

#include "base/memory.h"

/* Points in one plane of a tile. Three planes of it should stay in a core's cache, but thinner
 * tiles read more of their neighbours' lines again. */
enum { TILE_POINTS = 8192 };

typedef struct {
    Backend base;
    Cpu *cpu;
    const Problem *problem;
    Lattice lattice[LEVELS];
    double *uniform[LEVELS]; /* One line of the diagonal, then one of its inverse. */
    double *stand_in_inverse;
} MatrixFree;

/* One kernel's operands. */
typedef struct Job {
    const MatrixFree *self;
    int level;
    const double *r, *in;
    double *out;
    bool from_zero;
    int tiled_level; /* Whose lines `visit` takes. */
    void (*visit)(const struct Job *job, Lines lines);
} Job;

static const Box *box_of(const MatrixFree *self, int level) {
    return &self->problem->level[level].box;
}

/* A thread takes a slab of planes, as it does in the vector kernels, and tiles it along y. */
static void visit_tiles(void *context, Team team) {
    const Job *job = context;
    const int *size = box_of(job->self, job->tiled_level)->size;
    const int height = (int)groups_of(TILE_POINTS, size[0]), ny = size[1];
    const Range share = team_share(team, (int64_t)ny * size[2]);
    for (int tile = 0; tile < ny; tile += height) {
        for (int z = (int)(share.begin / ny); (int64_t)z * ny < share.end; z++) {
            const int first = (int)share.begin - z * ny, beyond = (int)share.end - z * ny;
            const int tile_end = tile + height < ny ? tile + height : ny;
            job->visit(job, (Lines){z, first > tile ? first : tile,
                                    beyond < tile_end ? beyond : tile_end, +1, team.self});
        }
    }
}

static void multiply_lines(const Job *job, Lines lines) {
    Cpu *cpu = job->self->cpu;
    cpu->partial[lines.thread].value +=
        cpu->set->stencil->multiply(&job->self->lattice[0], lines, job->in, job->out);
}

static void multiply(Backend *backend, const double *x, double *y, double *sum) {
    const MatrixFree *self = (MatrixFree *)backend;
    threads_run(visit_tiles, &(Job){self, .in = x, .out = y, .visit = multiply_lines});
    cpu_collect(self->cpu, ASSIGN, sum);
}

static void couple_share(void *context, Team team) {
    const Job *job = context;
    const Level *level = &job->self->problem->level[job->level];
    const Range share = team_share(team, level->halo.surface_count);
    for (int64_t k = share.begin; k < share.end; k++)
        job->out[k] = stencil_halo_terms(&job->self->problem->stencil, &level->box,
                                         box_point(&level->box, level->halo.surface[k]), job->in);
}

static void couple(Backend *backend, int level, const double *halo, double *terms) {
    threads_run(couple_share, &(Job){(MatrixFree *)backend, level, .in = halo, .out = terms});
}

static void relax_lines(void *context, Lines lines) {
    const Job *job = context;
    Cpu *cpu = job->self->cpu;
    const Relaxation relaxation = {&job->self->lattice[job->level], job->from_zero, job->r,
                                   job->out};
    cpu->partial[lines.thread].value += cpu->set->stencil->relax(&relaxation, lines);
}

static void smooth(Job job, double *sum) {
    Cpu *cpu = job.self->cpu;
    for (int step = +1; step >= -1; step -= 2)
        wavefront_run(
            (Wavefront){box_of(job.self, job.level), step, relax_lines, &job, cpu->progress});
    cpu_collect(cpu, ASSIGN, sum);
}

static void presmooth(Backend *backend, int level, const double *r, double *x) {
    smooth((Job){(MatrixFree *)backend, level, r, .out = x, .from_zero = true}, NULL);
}

static void postsmooth(Backend *backend, int level, const double *r, double *x, double *sum) {
    smooth((Job){(MatrixFree *)backend, level, r, .out = x}, sum);
}

static void restrict_lines(const Job *job, Lines lines) {
    const Lattice *fine = &job->self->lattice[job->level];
    job->self->cpu->set->stencil->restrict_residual(fine, fine + 1, lines, job->r, job->in,
                                                    job->out);
}

static void restrict_residual(Backend *backend, int level, const double *r, const double *x,
                              double *coarse_r) {
    threads_run(visit_tiles, &(Job){(MatrixFree *)backend, level, r, x, coarse_r,
                                    .tiled_level = level + 1, .visit = restrict_lines});
}

static void prolong_lines(const Job *job, Lines lines) {
    const Lattice *fine = &job->self->lattice[job->level], *coarse = fine + 1;
    for (int y = lines.y; y < lines.end; y++) {
        const double *source = job->in + lattice_line(coarse, y, lines.z);
        double *target = job->out + lattice_line(fine, 2 * y, 2 * lines.z);
        for (ptrdiff_t x = 0; x < coarse->nx; x++) target[2 * x] += source[x];
    }
}

static void prolong(Backend *backend, int level, const double *coarse_x, double *x) {
    threads_run(visit_tiles, &(Job){(MatrixFree *)backend, level, .in = coarse_x, .out = x,
                                    .tiled_level = level + 1, .visit = prolong_lines});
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

size_t cpu_stencil_length(const Box *box, int level) {
    const Lattice lattice = shape_lattice(box->size[0] >> level, box->size[1] >> level);
    return (size_t)lattice_line(&lattice, 0, (box->size[2] >> level) + 1);
}

static void number_lines(const Job *job, Lines lines) {
    const Box *box = box_of(job->self, job->level);
    Row *position = job->self->base.layout[job->level].position;
    for (int y = lines.y; y < lines.end; y++)
        for (int x = 0; x < box->size[0]; x++)
            position[box_row(box, (Point){x, y, lines.z})] =
                (Row)lattice_line(&job->self->lattice[job->level], y, lines.z) + x;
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
    *layout = (Layout){.length = (Row)cpu_stencil_length(box, 0),
                       .position = device->ops->allocate(device, box->rows, sizeof(Row)),
                       .smoother = SMOOTHER_LEVEL,
                       .detail = "natural order, in bands of lines"};
    threads_run(visit_tiles, &(Job){self, level, .tiled_level = level, .visit = number_lines});
    /* Passes over a vector: 4 to presmooth, 2 to restrict and prolong, and 6 to postsmooth. */
    const double vector = (double)layout->length * sizeof(double);
    layout->cycle_bytes = (level < LEVELS - 1 ? 12 : 4) * vector;
    if (level == 0) self->base.multiply_bytes = 2 * vector;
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
