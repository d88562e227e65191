/* Placement on the machine that runs the test, as one rank. */
#include "../support/scratch_folder.h"

#include "base/memory.h"
#include "machine/cgroup.h"
#include "machine/threads.h"
#include "machine/topology.h"
#include "placement/placement.h"
#include "placement/speeds.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Node *node;
    Topology topology;
    CpuSet start; /* The binding that the test was started with. */
    int cores;
    Placement *placement;
    CpuSet *binding; /* Each thread's, once placed. */
    char description[128];
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = memory_allocate(1, sizeof *fixture);
    fixture->node = node_create();
    fixture->topology = topology_load("");
    fixture->start = cpu_set_of_thread();
    const CpuSet cores = topology_cores_of(&fixture->topology, &fixture->start);
    fixture->cores = cpu_set_count(&cores);
    return unsetenv("OMP_NUM_THREADS") || unsetenv("OMP_PROC_BIND");
}

static void restore_binding(void *start, Team team) {
    (void)team;
    cpu_set_bind_thread(start);
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    threads_run(restore_binding, &fixture->start);
    placement_destroy(fixture->placement);
    memory_release(fixture->binding);
    topology_destroy(&fixture->topology);
    node_destroy(fixture->node);
    memory_release(fixture);
    return 0;
}

static void record_binding(void *fixture, Team team) {
    ((Fixture *)fixture)->binding[team.self] = cpu_set_of_thread();
}

/* `threads` stands for OMP_NUM_THREADS, which the runtime read as it started; 0 for unset. */
static Fixture *place(void **state, int threads) {
    Fixture *fixture = *state;
    const CpuSet cores = topology_cores_of(&fixture->topology, &fixture->start);
    const int quota = cgroup_cpu_quota("").cores;
    if (!threads_use_openmp() || threads_are_bound() || fixture->cores < 2 ||
        (quota > 0 && quota < fixture->cores) || speeds_are_mixed(&fixture->topology, &cores))
        skip();
    if (threads > 0) {
        char count[16];
        snprintf(count, sizeof count, "%d", threads);
        setenv("OMP_NUM_THREADS", count, 1);
        threads_set_count(threads);
    }
    fixture->placement = placement_create(fixture->node);
    fixture->binding = memory_allocate((size_t)threads_count(), sizeof *fixture->binding);
    threads_run(record_binding, fixture);
    placement_describe(fixture->placement, 0, fixture->description, sizeof fixture->description);
    return fixture;
}

static void assert_left_alone(const Fixture *fixture, int threads) {
    assert_int_equal(threads_count(), threads);
    for (int thread = 0; thread < threads; thread++)
        assert_true(cpu_sets_equal(&fixture->binding[thread], &fixture->start));
    assert_holds(fixture->description, " on cores ");
}

static void each_core_gets_one_pinned_thread(void **state) {
    const Fixture *fixture = place(state, 0);
    assert_int_equal(threads_count(), fixture->cores);
    CpuSet taken = {0};
    for (int thread = 0; thread < fixture->cores; thread++) {
        assert_false(cpu_sets_meet(&taken, &fixture->binding[thread]));
        cpu_set_unite(&taken, &fixture->binding[thread]);
    }
    assert_true(cpu_sets_equal(&taken, &fixture->start));
    assert_holds(fixture->description, " threads pinned to cores ");
}

static void narrow_binding_is_kept_and_reported(void **state) {
    CpuSet one = {0};
    cpu_set_add(&one, cpu_set_next(&((Fixture *)*state)->start, 0));
    cpu_set_bind_thread(&one);
    const Fixture *fixture = place(state, 0);
    assert_int_equal(threads_count(), 1);
    assert_true(cpu_sets_equal(&fixture->binding[0], &one));
    assert_holds(placement_advise(fixture->placement, 1).text, "cores idle");
}

static void partial_job_floats(void **state) {
    assert_left_alone(place(state, 1), 1);
}

static void too_many_threads_float(void **state) {
    const int threads = ((Fixture *)*state)->cores + 1;
    assert_left_alone(place(state, threads), threads);
    assert_holds(placement_advise(((Fixture *)*state)->placement, 1).text, "outnumber");
}

static void user_may_forbid_pinning(void **state) {
    setenv("OMP_PROC_BIND", "FALSE", 1);
    const Fixture *fixture = place(state, 0);
    assert_left_alone(fixture, fixture->cores);
}

static void gpu_is_named_once_it_is_used(void **state) {
    Fixture *fixture = place(state, 0);
    assert_int_equal(placement_choose_gpu(fixture->placement, NULL, 0).index, -1);
    const GpuIdentity gpus[] = {{"ABCD:3B:00.0", "first"}, {"ABCD:5E:00.0", "second"}};
    assert_int_equal(placement_choose_gpu(fixture->placement, gpus, 2).sharers, 1);
    char text[128];
    placement_describe(fixture->placement, 0, text, sizeof text);
    assert_string_equal(text, fixture->description);
    placement_use_gpus(fixture->placement);
    placement_describe(fixture->placement, 0, text, sizeof text);
    assert_holds(text, ", GPU 0 at ABCD:3B:00.0");
}

#define placed_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        placed_test(each_core_gets_one_pinned_thread),
        placed_test(narrow_binding_is_kept_and_reported),
        placed_test(partial_job_floats),
        placed_test(too_many_threads_float),
        placed_test(user_may_forbid_pinning),
        placed_test(gpu_is_named_once_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
