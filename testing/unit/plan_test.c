/* Planning on made-up machines, whose devices need a round number of bytes a row. */
#include "benchmark/official.h"
#include "benchmark/sizing.h"
#include "machine/host_name.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { LIVE = 400, PEAK = 600, HALO = 100, REFERENCE = 500 };
static const double FIXED = 50e6;

static Footprint footprint(const Device *device, const Box *box, const Method *method) {
    (void)device;
    const double rows = box->rows, halo = (double)HALO * (box->columns - box->rows);
    const double peak = method->kernels == KERNELS_REFERENCE ? REFERENCE : PEAK;
    return (Footprint){.live = LIVE * rows, .peak = peak * rows + halo};
}

static const DeviceOps ops = {.footprint = footprint};

typedef struct {
    Device cpu, gpu;
    Job job;
    Refusal refusal;
} Machine;

static int set_up(void **state) {
    Machine *machine = *state = test_malloc(sizeof *machine);
    *machine = (Machine){
        .cpu = {.ops = &ops},
        .gpu = {.ops = &ops, .own_memory = 80e9, .own_memory_free = 78e9},
        .job.config = {.ranks = 1,
                       .domain = {.nx = 200, .ny = 200, .nz = 200, .npx = 1, .npy = 1, .npz = 1}},
        .job.platform = {.node = node_create(), .cpu = &machine->cpu, .device = &machine->cpu},
        .job.budget = {.platform = &machine->job.platform,
                       .host = {100e9, 100e9, 90e9, "the node"},
                       .address_space = {INFINITY, "ulimit -v"},
                       .fixed_bytes = FIXED},
    };
    return 0;
}

static int tear_down(void **state) {
    node_destroy(((Machine *)*state)->job.platform.node);
    test_free(*state);
    return 0;
}

static bool plan(Machine *machine) {
    Job *job = &machine->job;
    return sizing_plan(&job->plan, &job->budget, &job->config, &machine->refusal);
}

static void use_gpu(Machine *machine, int sharers) {
    machine->job.platform.device = &machine->gpu;
    machine->job.platform.gpu_sharers = sharers;
}

static void expect_refusal(Machine *machine, const char *words) {
    assert_false(plan(machine));
    if (!strstr(machine->refusal.text, words)) fail_msg("%s", machine->refusal.text);
}

static void the_peak_includes_the_fixed_cost(void **state) {
    Machine *machine = *state;
    assert_true(plan(machine));
    assert_true(machine->job.plan.live == LIVE * 8e6);
    assert_true(machine->job.plan.host_peak == PEAK * 8e6 + FIXED);
    assert_int_equal(budget_ranks_that_fit(&machine->job.budget, &machine->job.plan), 17);
}

static void another_rank_count_is_planned_by_its_busiest_rank(void **state) {
    Machine *machine = *state;
    machine->job.config.ranks = 54;
    machine->job.config.domain = (Domain){16, 16, 16, 3, 3, 6, .pz = 3, .zl = 16, .zu = 32};
    assert_true(plan(machine));
    const int rows = 16 * 16 * 32;
    assert_true(machine->job.plan.host_peak == FIXED + PEAK * rows + HALO * (18 * 18 * 34 - rows));
    assert_true(machine->job.plan.memory == 54 * 100e9);
    /* The share of memory is the whole job's, so the thin slab counts as it is. */
    assert_true(machine->job.plan.live == LIVE * 27.0 * 1.5 * rows);
}

static void every_share_gets_a_box_just_above_it(void **state) {
    Machine *machine = *state;
    const Domain *domain = &machine->job.config.domain;
    for (int percent = 5; percent <= 55; percent++) {
        machine->job.config.memory_percent = percent;
        assert_true(plan(machine));
        const double filled = 100.0 * machine->job.plan.live / 100e9;
        assert_true(filled >= SHARE_MARGIN * percent && filled < 1.04 * SHARE_MARGIN * percent);
        assert_true(domain->ny - domain->nz <= 8);
        /* Lines are as short as the shape's limit allows, for the sake of the tiles. */
        assert_true(domain->nx == 64 ||
                    64 * pow(domain->nx - 8, 3) < machine->job.plan.live / LIVE);
    }
}

static void expect_box(Machine *machine, int npx, int npy, int npz, const char *expected) {
    Config *config = &machine->job.config;
    config->ranks = npx * npy * npz;
    config->domain = (Domain){.npx = npx, .npy = npy, .npz = npz};
    config->memory_percent = 25;
    assert_true(plan(machine));
    char box[64];
    snprintf(box, sizeof box, "%d %d %d", config->domain.nx, config->domain.ny, config->domain.nz);
    assert_string_equal(box, expected);
}

static void the_box_suits_the_device_and_the_kernels(void **state) {
    Machine *machine = *state;
    expect_box(machine, 1, 1, 1, "104 792 784");
    machine->job.config.method.kernels = KERNELS_STENCIL;
    expect_box(machine, 1, 1, 1, "408 400 400");
    machine->job.config.method.kernels = KERNELS_TUNED;
    use_gpu(machine, 1);
    expect_box(machine, 1, 1, 1, "256 256 792");
    expect_box(machine, 2, 1, 1, "792 256 256");
    expect_box(machine, 2, 2, 1, "456 448 256");
    expect_box(machine, 2, 2, 2, "640 632 128");
}

static void a_share_whose_peak_does_not_fit_is_refused(void **state) {
    Machine *machine = *state;
    machine->job.config.memory_percent = 70;
    machine->job.config.method.kernels = KERNELS_STENCIL;
    expect_refusal(machine, "for --memory=70%, does not fit");
    /* 600 bytes for each of 528 x 520 x 520 rows, and 4% more, are 89.1 GB. */
    expect_refusal(
        machine,
        "the node has 90 GB free. The largest box that fits is --nx=528 --ny=520 --nz=520");
}

static void a_share_beyond_the_index_limit_is_refused(void **state) {
    Machine *machine = *state;
    machine->job.budget.host = (Capacity){8e12, 8e12, 8e12, "the node"};
    machine->job.config.memory_percent = 25;
    expect_refusal(machine, "Start more ranks on each node");
}

static void a_refusal_names_what_binds(void **state) {
    Machine *machine = *state;
    Capacity *host = &machine->job.budget.host;
    /* The resident peak of 4.85 GB is not enough: both forms of the matrix are mapped at once. */
    machine->job.budget.address_space.bytes = 6e9;
    expect_refusal(machine, "ulimit -v");
    expect_refusal(machine, host_name().text);
    machine->job.budget.near = (Capacity){100e9, 4e9, 3e9, "the memory of NUMA node 1"};
    cpu_set_add(&machine->job.budget.rivals, 0);
    expect_refusal(machine, "NUMA node 1 has 3 GB free");
    *host = (Capacity){100e9, 100e9, 2e9, "the job's cgroup"};
    expect_refusal(machine, host_name().text);
    expect_refusal(machine, "the job's cgroup has 2 GB free");
    host->available = FIXED;
    expect_refusal(machine, "No box fits");
}

static void a_gpu_is_divided_among_its_ranks(void **state) {
    Machine *machine = *state;
    use_gpu(machine, 10);
    assert_true(plan(machine));
    assert_true(machine->job.plan.memory == 8e9 && machine->job.plan.gpu_peak == PEAK * 8e6);
    use_gpu(machine, 16);
    expect_refusal(machine, "79.87 GB on a GPU that has 78 GB free");
}

static void a_gpu_run_needs_host_memory_for_the_reference_solve(void **state) {
    Machine *machine = *state;
    use_gpu(machine, 1);
    assert_true(plan(machine));
    assert_true(machine->job.plan.host_peak == REFERENCE * 8e6 + FIXED);
    machine->job.budget.host.available = 3e9;
    expect_refusal(machine, "the node has 3 GB free");
}

static void official_takes_1800_seconds_and_a_quarter(void **state) {
    Machine *machine = *state;
    Job *job = &machine->job;
    assert_true(plan(machine));
    assert_string_equal(official_standing(job, 1800, 25e9).text, "yes");
    assert_string_equal(official_standing(job, 1799.9, 25e9).text,
                        "no: it needs 1800 s (--rt=1800)");
    assert_string_equal(official_standing(job, 1800, 24.9e9).text,
                        "no: it needs a quarter of the memory (--memory=25%)");
    job->plan.installed = 200e9;
    assert_non_null(strstr(official_standing(job, 1800, 25e9).text, "only 12.5% of the installed"));
    job->config.tolerance = 1e-3;
    assert_non_null(strstr(official_standing(job, 1800, 25e9).text, "no: --tolerance"));
    job->config.method.kernels = KERNELS_STENCIL;
    assert_non_null(strstr(official_standing(job, 1800, 25e9).text, "no: matrix-free"));
}

static void an_official_run_stops_if_its_data_falls_short(void **state) {
    Machine *machine = *state;
    Job *job = &machine->job;
    job->config.memory_percent = 25;
    assert_true(plan(machine));
    assert_true(job_check_share(job, 24.9e9, &machine->refusal));
    job->config.seconds = 1800;
    assert_true(job_check_share(job, 25e9, &machine->refusal));
    assert_false(job_check_share(job, 24.9e9, &machine->refusal));
    assert_non_null(strstr(machine->refusal.text, "24.90% of the memory"));
    job->config.memory_percent = 10;
    assert_true(plan(machine));
    assert_true(job_check_share(job, 9e9, &machine->refusal));
}

#define ON_A_MACHINE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_MACHINE(the_peak_includes_the_fixed_cost),
        ON_A_MACHINE(another_rank_count_is_planned_by_its_busiest_rank),
        ON_A_MACHINE(every_share_gets_a_box_just_above_it),
        ON_A_MACHINE(the_box_suits_the_device_and_the_kernels),
        ON_A_MACHINE(a_share_whose_peak_does_not_fit_is_refused),
        ON_A_MACHINE(a_share_beyond_the_index_limit_is_refused),
        ON_A_MACHINE(a_refusal_names_what_binds),
        ON_A_MACHINE(a_gpu_is_divided_among_its_ranks),
        ON_A_MACHINE(a_gpu_run_needs_host_memory_for_the_reference_solve),
        ON_A_MACHINE(an_official_run_stops_if_its_data_falls_short),
        ON_A_MACHINE(official_takes_1800_seconds_and_a_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
