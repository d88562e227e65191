/* The solver's memory, and moving vectors in and out of a back end's order. */
#include "solver/state.h"

#include "base/memory.h"
#include "solver/footprint.h"

static double *allocate_vector(Solver *solver, int level) {
    const size_t length = solver->backend->layout[level].length;
    return solver->device->ops->allocate(solver->device, length + solver->grid[level].halo->count,
                                         sizeof(double));
}

double *solver_allocate(Solver *solver) {
    return allocate_vector(solver, 0);
}

/* Copies a host list to the device, as positions unless `position` is NULL. */
static Row *send_list(Device *device, const Row *list, Row count, const Row *position) {
    Row *copy = device->ops->allocate(device, count, sizeof(Row));
    if (count == 0) return copy;
    device->ops->write(device, copy, list, count * sizeof(Row));
    if (position) device->ops->renumber(device, count, copy, position);
    return copy;
}

static void connect_grid(Solver *solver, int level) {
    Device *device = solver->device;
    Grid *grid = &solver->grid[level];
    const Halo *halo = grid->halo;
    const Layout *layout = &solver->backend->layout[level];
    grid->mailbox = device->ops->mailbox_open(device, halo);
    grid->sent = send_list(device, halo->sent, halo->sent_count, layout->position);
    grid->surface = send_list(device, halo->surface, halo->surface_count, layout->position);
    grid->injected_surface = send_list(device, halo->injected_surface, halo->injected_count, NULL);
    grid->injected_coarse =
        send_list(device, halo->injected_coarse, halo->injected_count, layout[1].position);
    grid->terms = device->ops->allocate(device, halo->surface_count + VECTOR_GRAIN, sizeof(double));
    grid->saved = device->ops->allocate(device, halo->surface_count, sizeof(double));
}

static void order_vector(Solver *solver, double *vector, const double *natural) {
    solver->device->ops->transfer(solver->device,
                                  (Transfer){.count = solver->rows,
                                             .source = natural,
                                             .target = vector,
                                             .to = solver->backend->layout[0].position});
}

Solver *solver_create(Backend *backend, const Problem *problem) {
    Solver *solver = memory_allocate(1, sizeof *solver);
    Device *device = backend->device;
    *solver = (Solver){.backend = backend,
                       .device = device,
                       .levels = problem->levels,
                       .rows = problem->level[0].matrix.rows,
                       .length = backend->layout[0].length};
    for (int level = 0; level < LEVELS; level++)
        solver->grid[level].halo = &problem->level[level].halo;
    for (int level = 0; level < solver->levels; level++) {
        Grid *grid = &solver->grid[level];
        grid->r = allocate_vector(solver, level);
        grid->z = allocate_vector(solver, level);
        /* The V-cycle only smooths the coarsest level from zero, which needs no halo. */
        const bool needs_halo = level == 0 || level < solver->levels - 1;
        if (needs_halo && group_total(device->group, grid->halo->count) > 0)
            connect_grid(solver, level);
    }
    solver->x = solver_allocate(solver);
    solver->p = solver_allocate(solver);
    solver->q = solver_allocate(solver);
    solver->scalars = device->ops->allocate(device, SCALARS, sizeof(double));
    if (problem->rhs) {
        solver->b = solver_allocate(solver);
        order_vector(solver, solver->b, problem->rhs);
    }
    solver->iteration = device->ops->record(device, cg_iterate, solver);
    device->ops->finish(device);
    return solver;
}

double footprint_of_solver(const Box *box, double padding) {
    enum { GRID_VECTORS = 2, CG_VECTORS = 4, MAILBOX_BUFFERS = 3, SURFACE_VECTORS = 2 };
    const double natural_rhs = footprint_rows(box, 0) * sizeof(double);
    double bytes = natural_rhs;
    for (int level = 0; level < LEVELS; level++) {
        const double halo = (box->columns - box->rows) >> 2 * level;
        const double length = footprint_rows(box, level) * padding + halo;
        const double vectors = (GRID_VECTORS + (level == 0 ? CG_VECTORS : 0)) * length;
        const double exchange = (MAILBOX_BUFFERS + SURFACE_VECTORS) * halo;
        const double lists_and_their_copies = 2 * halo_footprint(halo);
        bytes += (vectors + exchange) * sizeof(double) + lists_and_their_copies;
    }
    return bytes;
}

static void release_all(Device *device, void *const *blocks, size_t count) {
    for (size_t index = 0; index < count; index++) device->ops->release(device, blocks[index]);
}

void solver_destroy(Solver *solver) {
    Device *device = solver->device;
    if (solver->iteration) device->ops->forget(device, solver->iteration);
    for (int level = 0; level < solver->levels; level++) {
        const Grid *grid = &solver->grid[level];
        if (grid->mailbox) device->ops->mailbox_close(grid->mailbox);
        void *const blocks[] = {grid->r,     grid->z,
                                grid->sent,  grid->surface,
                                grid->terms, grid->injected_surface,
                                grid->saved, grid->injected_coarse};
        release_all(device, blocks, sizeof blocks / sizeof *blocks);
    }
    void *const blocks[] = {solver->x, solver->b, solver->p, solver->q, solver->scalars};
    release_all(device, blocks, sizeof blocks / sizeof *blocks);
    memory_release(solver);
}

const double *solver_rhs(const Solver *solver) {
    return solver->b;
}

/* A device with a memory of its own stages these copies in q, which holds nothing between solves.
 * It is zeroed after, for its padding. */
void solver_write(Solver *solver, double *vector, const double *natural) {
    Device *device = solver->device;
    if (!device->own_memory) {
        order_vector(solver, vector, natural);
        return;
    }
    device->ops->write(device, solver->q, natural, solver->rows * sizeof(double));
    order_vector(solver, vector, solver->q);
    device->ops->zero(device, solver->length, solver->q);
}

void solver_read(Solver *solver, double *natural, const double *vector) {
    Device *device = solver->device;
    device->ops->transfer(device, (Transfer){.count = solver->rows,
                                             .source = vector,
                                             .from = solver->backend->layout[0].position,
                                             .target = device->own_memory ? solver->q : natural});
    if (!device->own_memory) return;
    device->ops->read(device, natural, solver->q, solver->rows * sizeof(double));
    device->ops->zero(device, solver->length, solver->q);
}

void solver_traffic(const Solver *solver, double bytes[ACCOUNTS]) {
    const Backend *backend = solver->backend;
    const double pass = (double)solver->length * sizeof(double);
    bytes[ACCOUNT_IDLE] = bytes[ACCOUNT_REDUCE] = 0.0;
    bytes[ACCOUNT_DOT] =
        uses(backend->techniques, TECHNIQUE_FUSED_DOTS) ? 0.0 : 5 * pass; /* r z, p q, r */
    bytes[ACCOUNT_WAXPBY] = 8 * pass; /* Reads x p z and r q; writes x p and r. */
    bytes[ACCOUNT_SPMV] = backend->multiply_bytes;
    for (int level = 0; level < LEVELS; level++)
        bytes[ACCOUNT_CYCLE + level] =
            level < solver->levels ? backend->layout[level].cycle_bytes : 0.0;
}
