/* The functions of swift_hpcg.h. */
#include "library/library.h"

#include "base/version.h"
#include "cpu/cpu.h"
#include "machine/cache.h"
#include "machine/group_mpi.h"
#include "machine/threads.h"
#include "solver/cg.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)SWIFT_HPCG_MAX_LEVELS == (int)LEVELS, "The header promises every level");

struct swift_hpcg_solver {
    Group group;
    int threads; /* The matrix is packed for this many. */
    Device *device;
    Problem *problem;
    Backend *backend;
    Solver *solver;
    double *in, *out, *diagonal; /* Vectors in the back end's order. */
};

/* One call that is under way. */
typedef struct {
    swift_hpcg_solver *self;
    int callers_threads;
    Refusal refusal;
} Call;

static swift_hpcg_status answer(swift_hpcg_status status, const char *cause,
                                swift_hpcg_error *error) {
    if (error)
        snprintf(error->message, sizeof error->message, "%.*s", (int)sizeof error->message - 1,
                 status == SWIFT_HPCG_OK ? "" : cause);
    return status;
}

static swift_hpcg_status build(swift_hpcg_solver *self, int levels, const swift_hpcg_level *given,
                               const swift_hpcg_options *options, Refusal *refusal) {
    Group *group = &self->group;
    Method method;
    Input inputs[LEVELS];
    if (!group_accepts(group, options_read(options, &method, refusal), refusal) ||
        !inputs_read(group, levels, given, inputs, refusal))
        return SWIFT_HPCG_BAD_INPUT;
    if (!has_room(group, room_to_import(levels, inputs), refusal)) return SWIFT_HPCG_NO_MEMORY;

    self->threads = threads_count();
    self->device = cpu_create("auto", refusal);
    self->device->group = group;
    self->device->cache_per_thread = cache_on_busy_node();
    self->problem = problem_import(self->device, levels, inputs, refusal);
    if (!self->problem) return SWIFT_HPCG_BAD_INPUT;
    if (!has_room(group, room_to_pack(levels, inputs), refusal)) return SWIFT_HPCG_NO_MEMORY;

    self->backend = self->device->ops->create_backend(self->device, self->problem, &method);
    self->solver = solver_create(self->backend, self->problem);
    self->in = solver_allocate(self->solver);
    self->out = solver_allocate(self->solver);
    return SWIFT_HPCG_OK;
}

/* NULL if the communicator can be used; otherwise why not. */
static const char *fault_of_communicator(MPI_Comm ranks) {
    int started = 0, stopped = 0, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&stopped);
    if (!started || stopped) return "MPI is not initialised, or is already finalised.";
    if (ranks == MPI_COMM_NULL) return "The communicator is MPI_COMM_NULL.";
    MPI_Comm_test_inter(ranks, &is_inter);
    return is_inter ? "The communicator is an intercommunicator." : NULL;
}

swift_hpcg_status swift_hpcg_create(MPI_Comm ranks, int levels, const swift_hpcg_level *level,
                                    const swift_hpcg_options *options, swift_hpcg_solver **solver,
                                    swift_hpcg_error *error) {
    if (solver) *solver = NULL;
    const char *fault = fault_of_communicator(ranks);
    if (fault) return answer(SWIFT_HPCG_BAD_INPUT, fault, error);

    /* A rank that lacks the memory for its solver must still take part in saying so. */
    swift_hpcg_solver stand_in = {.group.ranks = MPI_COMM_NULL};
    swift_hpcg_solver *allocated = calloc(1, sizeof *allocated);
    swift_hpcg_solver *self = allocated ? allocated : &stand_in;
    self->group = group_create(ranks);
    Refusal refusal;
    swift_hpcg_status status = SWIFT_HPCG_BAD_INPUT;
    if (!group_accepts(&self->group, allocated || refuse(&refusal, "There is no memory."),
                       &refusal))
        status = SWIFT_HPCG_NO_MEMORY;
    else if (group_accepts(&self->group,
                           solver || refuse(&refusal, "The place for the new solver is NULL."),
                           &refusal))
        status = build(self, levels, level, options, &refusal);
    if (!group_is_sound(&self->group, &refusal)) status = SWIFT_HPCG_MPI_ERROR;
    if (status == SWIFT_HPCG_OK && solver) {
        *solver = allocated;
    } else {
        group_destroy(&stand_in.group);
        swift_hpcg_destroy(allocated);
    }
    return answer(status, refusal.text, error);
}

void swift_hpcg_destroy(swift_hpcg_solver *solver) {
    if (!solver) return;
    Device *device = solver->device;
    if (solver->solver) {
        solver_destroy(solver->solver);
        solver->backend->ops->destroy(solver->backend);
        device->ops->release(device, solver->in);
        device->ops->release(device, solver->out);
        device->ops->release(device, solver->diagonal);
    }
    if (solver->problem) problem_destroy(solver->problem);
    if (device) device->ops->destroy(device);
    group_destroy(&solver->group);
    free(solver);
}

static Row rows_of(const Call *call) {
    return call->self->problem->level[0].matrix.rows;
}

static bool refuse_call(Call *call, const char *cause) {
    return refuse(&call->refusal, "Rank %d: %s.", group_self(&call->self->group), cause);
}

static bool has_vectors(Call *call, const double *first, const double *second) {
    return (first && second) || rows_of(call) == 0 || refuse_call(call, "a vector is NULL");
}

/* Collective. Takes up the solver's threads, and says whether every rank can go on. */
static bool enter(Call *call, bool accepted) {
    call->callers_threads = threads_count();
    threads_set_count(call->self->threads);
    if (threads_count() != call->self->threads)
        accepted =
            refuse_call(call, "OpenMP offers fewer threads here than the solver was made for");
    return group_accepts(&call->self->group, accepted, &call->refusal);
}

static swift_hpcg_status leave(Call *call, swift_hpcg_status status, swift_hpcg_error *error) {
    threads_set_count(call->callers_threads);
    if (!group_is_sound(&call->self->group, &call->refusal)) status = SWIFT_HPCG_MPI_ERROR;
    return answer(status, call->refusal.text, error);
}

static swift_hpcg_status answer_no_solver(swift_hpcg_error *error) {
    return answer(SWIFT_HPCG_BAD_INPUT, "The solver is NULL.", error);
}

static bool is_diagonal(Call *call, const double *diagonal) {
    for (Row row = 0; diagonal && row < rows_of(call); row++)
        if (diagonal[row] == 0.0 || !isfinite(diagonal[row]))
            return refuse(&call->refusal, "Rank %d: diagonal[%d] is %s.",
                          group_self(&call->self->group), row,
                          diagonal[row] == 0.0 ? "zero" : "not finite");
    return true;
}

swift_hpcg_status swift_hpcg_set_diagonal(swift_hpcg_solver *solver, const double *diagonal,
                                          swift_hpcg_error *error) {
    if (!solver) return answer_no_solver(error);
    Call call = {.self = solver};
    if (!enter(&call, is_diagonal(&call, diagonal)))
        return leave(&call, SWIFT_HPCG_BAD_INPUT, error);
    Backend *backend = solver->backend;
    const double length = backend->layout[0].length + solver->problem->level[0].halo.count;
    const double with_its_inverse = 2 * length * sizeof(double);
    if (!has_room(&solver->group, with_its_inverse, &call.refusal))
        return leave(&call, SWIFT_HPCG_NO_MEMORY, error);
    if (diagonal) {
        if (!solver->diagonal) solver->diagonal = solver_allocate(solver->solver);
        solver_write(solver->solver, solver->diagonal, diagonal);
    }
    backend->ops->use_diagonal(backend, diagonal ? solver->diagonal : NULL);
    return leave(&call, SWIFT_HPCG_OK, error);
}

static swift_hpcg_status apply(swift_hpcg_solver *self,
                               void (*kernel)(Solver *, double *, double *), const double *in,
                               double *out, swift_hpcg_error *error) {
    if (!self) return answer_no_solver(error);
    Call call = {.self = self};
    if (!enter(&call, has_vectors(&call, in, out)))
        return leave(&call, SWIFT_HPCG_BAD_INPUT, error);
    solver_write(self->solver, self->in, in);
    kernel(self->solver, self->in, self->out);
    solver_read(self->solver, out, self->out);
    return leave(&call, SWIFT_HPCG_OK, error);
}

swift_hpcg_status swift_hpcg_multiply(swift_hpcg_solver *solver, const double *x, double *y,
                                      swift_hpcg_error *error) {
    return apply(solver, solver_multiply, x, y, error);
}

swift_hpcg_status swift_hpcg_precondition(swift_hpcg_solver *solver, const double *r, double *z,
                                          swift_hpcg_error *error) {
    return apply(solver, solver_precondition, r, z, error);
}

static bool is_goal(Call *call, const swift_hpcg_goal *goal) {
    if (!goal) return refuse_call(call, "the goal is NULL");
    if (isnan(goal->tolerance) || goal->tolerance < 0.0)
        return refuse_call(call, "goal.tolerance is not 0 or more");
    return goal->max_iterations >= 0 || refuse_call(call, "goal.max_iterations is below 0");
}

/* Collective. Ranks with different goals would wait for each other for ever. */
static bool goals_agree(Call *call, const swift_hpcg_goal *goal) {
    enum { PARTS = 3 };
    double largest[2 * PARTS] = {goal->tolerance, goal->max_iterations, goal->unpreconditioned};
    for (int part = 0; part < PARTS; part++) largest[PARTS + part] = -largest[part];
    group_reduce(&call->self->group, largest, 2 * PARTS, REDUCE_MAX);
    for (int part = 0; part < PARTS; part++)
        if (largest[part] != -largest[PARTS + part])
            return refuse(&call->refusal, "The ranks have different goals.");
    return true;
}

swift_hpcg_status swift_hpcg_solve(swift_hpcg_solver *solver, const double *b, double *x,
                                   const swift_hpcg_goal *goal, swift_hpcg_outcome *outcome,
                                   swift_hpcg_error *error) {
    if (!solver) return answer_no_solver(error);
    Call call = {.self = solver};
    if (!enter(&call, has_vectors(&call, b, x) && is_goal(&call, goal)) || !goal ||
        !goals_agree(&call, goal))
        return leave(&call, SWIFT_HPCG_BAD_INPUT, error);
    solver_write(solver->solver, solver->in, b);
    solver_write(solver->solver, solver->out, x);
    const Outcome found = cg_solve(solver->solver, (Goal){.rhs = solver->in,
                                                          .guess = solver->out,
                                                          .preconditioned = !goal->unpreconditioned,
                                                          .tolerance = goal->tolerance,
                                                          .max_iterations = goal->max_iterations,
                                                          .history = goal->history});
    if (outcome)
        *outcome = (swift_hpcg_outcome){found.iterations, found.reached, found.initial_norm,
                                        found.scaled_residual};
    if (!isfinite(found.scaled_residual)) {
        refuse(&call.refusal,
               "The residual is not finite after iteration %d. Either b or x is not, or the matrix "
               "is not positive definite.",
               found.iterations);
        return leave(&call, SWIFT_HPCG_BREAKDOWN, error);
    }
    solver_read(solver->solver, x, cg_solution(solver->solver));
    return leave(&call, SWIFT_HPCG_OK, error);
}

const char *swift_hpcg_smoother(const swift_hpcg_solver *solver, int level) {
    if (!solver || level < 0 || level >= solver->problem->levels) return NULL;
    return SMOOTHER_NAMES[solver->backend->layout[level].smoother];
}

const char *swift_hpcg_version(void) {
    return HPCG_VERSION;
}
