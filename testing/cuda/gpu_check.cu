/* The GPU's kernels against the host's, on a real GPU or on the shim. Arguments, if any, name the
 * groups of checks to run. */
#include "sparse/kernels.cuh"
#include "sparse/order.cuh"
#include "sparse/pack.cuh"
#include "system.cuh"
#include "tap.h"

extern "C" {
#include "config/config.h"
#include "cpu/cpu.h"
#include "support/kernel_check.h"
}

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

namespace {

constexpr Smoother SMOOTHERS[] = {SMOOTHER_LEVEL, SMOOTHER_BLOCK, SMOOTHER_COLOR};

std::string name_of(Method method) {
    std::string name =
        std::string(KERNEL_SET_NAMES[method.kernels]) + ", " + SMOOTHER_NAMES[method.smoother[0]];
    for (int technique = 0; technique < TECHNIQUES; technique++)
        if (uses(method.without, (Technique)technique))
            name += std::string(", without ") + TECHNIQUE_NAMES[technique];
    return name;
}

/* Small boxes take the paths of large ones. */
Tuning as_if_large(Tuning tuning) {
    tuning.window_percent = 0;
    tuning.coloring_rows = 1;
    tuning.coloring_steps = 3;
    tuning.fewest_windows = 2;
    tuning.one_block_rows = 0;
    tuning.sweep_threads = 96;
    return tuning;
}

void expect_kernels(Results *results, Gpu *gpu, Method method, TestProblem problem,
                    const char *name) {
    results->expect_at_most(kernel_error(gpu, method, problem), 1e-11,
                            name_of(method) + " matches plain loops on " + name);
}

/* The box of one rank among 27. Rank 13 has every neighbour. */
TestProblem box_problem(int nx, int ny, int nz, int rank) {
    return {.kind = TEST_STENCIL, .seed = 1, .domain = {nx, ny, nz, 3, 3, 3}, .rank = rank};
}

TestProblem scrambled_problem(Row rows, Row reach) {
    return {.kind = TEST_UNSTRUCTURED, .seed = (uint64_t)reach, .rows = rows, .reach = reach};
}

void check_sparse(Results *results, Gpu *gpu, Device *) {
    const Tuning defaults = gpu->tuning;
    for (Kernels kernels : {KERNELS_TUNED, KERNELS_STRICT}) {
        for (Smoother smoother : SMOOTHERS) {
            Method method = method_of(kernels, smoother);
            gpu->tuning = defaults;
            expect_kernels(results, gpu, method, box_problem(24, 16, 16, 13), "a box");
            method.block_size = 5;
            expect_kernels(results, gpu, method, scrambled_problem(2008, 700), "a small graph");
            gpu->tuning = as_if_large(defaults);
            expect_kernels(results, gpu, method, scrambled_problem(5000, 90), "many launches");
        }
    }
}

/* Each technique off by itself, and the residual's fourth form. */
std::vector<Method> methods_without_techniques(Smoother smoother) {
    std::vector<Method> methods(TECHNIQUES + 1, method_of(KERNELS_TUNED, smoother));
    for (int technique = 0; technique < TECHNIQUES; technique++)
        methods[technique].without = 1U << technique;
    methods.back().without = 1U << TECHNIQUE_INJECTED_RESIDUAL | 1U << TECHNIQUE_RESIDUAL_FROM_SUMS;
    return methods;
}

void check_techniques(Results *results, Gpu *gpu, Device *) {
    for (Method method : methods_without_techniques(SMOOTHER_LEVEL))
        expect_kernels(results, gpu, method, scrambled_problem(1000, 300), "a small graph");
    gpu->tuning = as_if_large(gpu->tuning);
    for (Method method : methods_without_techniques(SMOOTHER_COLOR)) {
        expect_kernels(results, gpu, method, scrambled_problem(2008, 90), "many launches");
        const System system(gpu, box_domain(16, 16, 16), method);
        const bool is_whole = strstr(system.backend->layout[0].detail, "8 colours in 8 stages");
        results->expect(is_whole == uses(method.without, TECHNIQUE_TILING),
                        "only tiling makes windows: " + name_of(method));
    }
}

/* Two rows with one entry each, in columns this far apart. */
void check_index_width(Results *results, Gpu *gpu, Row distance) {
    constexpr Row ROWS = 2, MIDDLE = 40000, IDENTITY[] = {0, 1};
    constexpr Offset START[] = {0, 1, 2};
    constexpr double VALUE[] = {2.0, 3.0};
    const Row columns[] = {ROWS + MIDDLE, ROWS + MIDDLE + distance};
    std::vector<double> ramp(2 * MIDDLE);
    std::iota(ramp.begin(), ramp.end(), 0.0);
    const Owned<Offset> start = upload(gpu, START, ROWS + 1);
    const Owned<Row> column = upload(gpu, columns, ROWS), identity = upload(gpu, IDENTITY, ROWS);
    const Owned<double> value = upload(gpu, VALUE, ROWS), x = upload(gpu, ramp.data(), ramp.size());
    const Matrix matrix = {ROWS, start.get(), column.get(), value.get()};
    const Packed packed = pack(gpu, {matrix, identity.get(), ROWS, identity.get(), OFF_RANK},
                               1U << TECHNIQUE_SHORT_INDICES);
    for_each(gpu, ROWS, MultiplyPart{packed.view, x.get(), value.get(), nullptr});
    results->expect(packed.wide_slots == (abs(distance) > INT16_MAX) &&
                        download(gpu, value.get() + 1) == VALUE[1] * (MIDDLE + distance),
                    "a column " + std::to_string(distance) + " from its base");
}

void check_wide(Results *results, Gpu *gpu, Device *) {
    for (Row distance : {-32769, -32768, -32767, 32767, 32768})
        check_index_width(results, gpu, distance);
    for (Smoother smoother : SMOOTHERS)
        expect_kernels(results, gpu, method_of(KERNELS_TUNED, smoother),
                       scrambled_problem(70000, 70000), "both index widths");
}

void check_stencil(Results *results, Gpu *gpu, Device *) {
    const auto expect = [&](TestProblem problem, const char *name) {
        problem.turn = [](const Box *box, Row row) -> int64_t {
            constexpr int TOUCHES[] = {0, 2, 2, 4, 2, 4, 4, 8};
            int turn[8];
            color_turns(8, TOUCHES, TURNS_BY_NUMBER, turn);
            const Point point = box_point(box, row);
            return turn[point.x % 2 + point.y % 2 * 2 + point.z % 2 * 4];
        };
        expect_kernels(results, gpu, method_of(KERNELS_STENCIL, SMOOTHER_AUTO), problem, name);
    };
    expect(box_problem(24, 40, 24, 13), "odd coarse sides");
    expect(box_problem(120, 80, 16, 0), "several tiles");
}

/* An H100's cache, and a box that is just large enough for two of its windows. */
void check_real_window(Results *results, Gpu *gpu, Device *) {
    gpu->cache_bytes = 50 << 20;
    gpu->tuning.fewest_windows = 2;
    const Method method = method_of(KERNELS_TUNED, SMOOTHER_COLOR);
    expect_kernels(results, gpu, method, box_problem(96, 96, 96, 0), "windows of the real size");
    const System system(gpu, box_domain(96, 96, 96), method);
    results->expect(strstr(system.backend->layout[0].detail, "8 colours in 10 stages"),
                    "each colour has three windows");
}

struct Graph {
    std::vector<Offset> start = {0};
    std::vector<Row> column;

    /* Symmetric, with neighbours up to `reach` apart, in no order, and some halo columns. */
    Graph(Row rows, Row reach) {
        std::mt19937 random(reach);
        std::vector<std::set<Row>> next(rows);
        for (int64_t edge = 0; edge < 9 * (int64_t)rows; edge++) {
            const Row a = random() % rows, b = a + 1 + random() % reach;
            if (next[a].size() + 1 == MOST_ROW_ENTRIES) continue;
            if (b < rows && next[b].size() + 1 == MOST_ROW_ENTRIES) continue;
            next[a].insert(b);
            if (b < rows) next[b].insert(a);
        }
        for (Row row = 0; row < rows; row++) {
            column.insert(column.end(), next[row].begin(), next[row].end());
            column.push_back(row);
            std::shuffle(column.begin() + start.back(), column.end(), random);
            start.push_back(column.size());
        }
    }
    Matrix view() {
        return {(Row)start.size() - 1, start.data(), column.data(), nullptr};
    }
};

/* Each row's position and stage when the GPU colours the graph. */
std::pair<std::vector<Row>, std::vector<int>> color_on_gpu(Gpu *gpu, Matrix graph,
                                                           const std::vector<Row> &injected) {
    const Owned<Row> list = upload(gpu, injected.data(), injected.size());
    const RowList rows = {(Row)injected.size(), injected.empty() ? nullptr : list.get()};
    const Owned<Offset> start = upload(gpu, graph.start, graph.rows + 1);
    const Owned<Row> column = upload(gpu, graph.column, graph.start[graph.rows]);
    const Method method = method_of(KERNELS_TUNED, SMOOTHER_COLOR);
    Layout layout;
    const Order order =
        order_create(gpu, {graph.rows, start.get(), column.get()}, rows, &method, 0, &layout);
    const std::vector<Row> position = download(gpu, order.position.get(), graph.rows);
    std::vector<int> stage;
    for (Row place : position)
        stage.push_back(std::count_if(order.stages.begin(), order.stages.end(), [=](Piece piece) {
            return piece.first_slice * WARP <= place;
        }));
    return {position, stage};
}

void check_coloring(Results *results, Gpu *gpu, Device *) {
    const Tuning defaults = gpu->tuning;
    for (Row reach : {20, 100, 1500}) {
        Graph graph(5003, reach);
        const Matrix view = graph.view();
        std::vector<Row> injected; /* None for the last graph, as on the coarsest level. */
        for (Row row = 0; reach < 1500 && row < view.rows; row += 701) injected.push_back(row);
        Schedule host =
            schedule_create(&view, {.smoother = SMOOTHER_COLOR,
                                    .lanes = WARP,
                                    .threads = 1,
                                    .workers = 1,
                                    .injected = injected.empty() ? nullptr : injected.data(),
                                    .injected_count = (Row)injected.size()});
        const std::string name = " for neighbours within " + std::to_string(reach);
        for (int ranges : {1, 7, 40}) {
            gpu->multiprocessors = ranges;
            gpu->tuning = ranges == 1 ? defaults : as_if_large(defaults);
            gpu->tuning.fewest_windows = INT32_MAX;
            const std::vector<Row> position = color_on_gpu(gpu, view, injected).first;
            results->expect(std::equal(position.begin(), position.end(), host.position),
                            "the colours are the host's" + name +
                                ", in ranges: " + std::to_string(ranges));
        }

        gpu->tuning = as_if_large(defaults);
        const std::vector<int> stage = color_on_gpu(gpu, view, injected).second;
        bool kept = *std::max_element(stage.begin(), stage.end()) > host.stages;
        for (Row row = 0; row < view.rows; row++)
            for (Offset entry = view.start[row]; entry < view.start[row + 1]; entry++)
                if (const Row next = view.column[entry]; next < view.rows)
                    kept &=
                        (host.position[next] < host.position[row]) == (stage[next] < stage[row]);
        results->expect(kept, "windows keep the colours' order" + name);
        schedule_destroy(&host);
    }
}

double residual_after(Device *device, Domain domain, Method method, int iterations) {
    const System system(device, domain, method);
    return cg_run_set(system.solver, iterations).scaled_residual;
}

/* `block` is left out, since each device cuts its own blocks. */
void check_residuals(Results *results, Gpu *gpu, Device *cpu) {
    Domain domain = box_domain(24, 16, 40);
    const auto compare = [&](Method method, Method on_cpu, const char *note) {
        const double ratio =
            residual_after(gpu, domain, method, 5) / residual_after(cpu, domain, on_cpu, 5);
        results->expect_at_most(fabs(ratio - 1.0), 1e-10,
                                "CG follows the CPU: " + name_of(method) + note);
    };
    const Method color = method_of(KERNELS_TUNED, SMOOTHER_COLOR);
    for (Kernels kernels : {KERNELS_TUNED, KERNELS_STRICT})
        for (Smoother smoother : {SMOOTHER_LEVEL, SMOOTHER_COLOR})
            compare(method_of(kernels, smoother), method_of(kernels, smoother), "");
    gpu->tuning = as_if_large(gpu->tuning);
    compare(color, color, ", in windows");
    /* From a side of 4 on, the coarsest graph sorts its colours as the stencil kernels do. */
    domain = box_domain(32, 32, 32);
    compare(method_of(KERNELS_STENCIL, SMOOTHER_AUTO), color, "");
}

void check_graph(Results *results, Gpu *gpu, Device *) {
    for (Kernels kernels : {KERNELS_TUNED, KERNELS_STENCIL}) {
        const System system(gpu, box_domain(16, 24, 16), method_of(kernels, SMOOTHER_AUTO));
        const Goal goal = {.rhs = solver_rhs(system.solver),
                           .preconditioned = true,
                           .min_iterations = 4,
                           .max_iterations = 4};
        const double direct = cg_solve(system.solver, goal).scaled_residual;
        double seconds[ACCOUNTS];
        gpu->ops->take_times(gpu, seconds);
        const double start = clock_seconds();
        const double replayed = cg_run_set(system.solver, 4).scaled_residual;
        const double elapsed = clock_seconds() - start;
        gpu->ops->take_times(gpu, seconds);
        const std::string name = KERNEL_SET_NAMES[kernels];
        results->expect(direct > 0.0 && replayed == direct, "the graph repeats every bit: " + name);
        results->expect(seconds[ACCOUNT_CYCLE] > 0.0 && seconds[ACCOUNT_CYCLE] < elapsed,
                        "the graph books its time: " + name);
    }
}

/* Blocks of random sizes come and go. None may overlap another, and a gap must be used again. */
void check_arena(Results *results, Gpu *gpu, Device *) {
    constexpr size_t BLOCKS = 40, MOST_BYTES = 20000;
    std::mt19937 random(1);
    std::vector<std::pair<Owned<char>, size_t>> blocks(BLOCKS);
    bool apart = true;
    for (int round = 0; round < 2000; round++) {
        auto &[block, bytes] = blocks[random() % BLOCKS];
        bytes = 1 + random() % MOST_BYTES;
        block = allocate_unset<char>(gpu, bytes);
        for (const auto &[other, other_bytes] : blocks)
            apart &= &other == &block || other.get() >= block.get() + bytes ||
                     other.get() + other_bytes <= block.get();
    }
    results->expect(apart, "the arena's blocks do not overlap");
    results->expect_at_most(gpu->arena.peak_bytes, 1.5 * BLOCKS * MOST_BYTES, "it reuses its gaps");
}

void check_memory(Results *results, Gpu *gpu, Device *) {
    const Domain domain = box_domain(64, 48, 32);
    const Box box = box_of_rank(&domain, 0, 0);
    std::vector<Method> methods;
    for (Kernels kernels : {KERNELS_TUNED, KERNELS_STRICT, KERNELS_STENCIL})
        methods.push_back(method_of(kernels, SMOOTHER_AUTO));
    for (Technique technique : {TECHNIQUE_INJECTED_RESIDUAL, TECHNIQUE_RESIDUAL_FROM_SUMS})
        methods.push_back(methods_without_techniques(SMOOTHER_AUTO)[technique]);
    for (const Method &method : methods) {
        const Footprint predicted = gpu->ops->footprint(gpu, &box, &method);
        gpu->arena.peak_bytes = 0;
        const System system(gpu, domain, method);
        results->expect_at_most(fabs(predicted.live / gpu->live_bytes - 1.0), 0.02,
                                "live memory is as predicted: " + name_of(method));
        results->expect_at_most(gpu->arena.peak_bytes / predicted.peak, 1.0,
                                "the peak is within the prediction: " + name_of(method));
        if (&method == &methods[0])
            results->expect_at_most(system.bytes_per_row(), 1400, "bytes a row in an iteration");
    }
}

/* A group that keeps its blocks apart lets a sanitizer see a kernel overrun one. */
enum Blocks { APART, TOGETHER };

const struct {
    std::string name;
    void (*check)(Results *results, Gpu *gpu, Device *cpu);
    Blocks blocks;
} GROUPS[] = {
    {"sparse", check_sparse, APART},     {"techniques", check_techniques, APART},
    {"wide", check_wide, APART},         {"stencil", check_stencil, APART},
    {"coloring", check_coloring, APART}, {"residuals", check_residuals, TOGETHER},
    {"graph", check_graph, TOGETHER},    {"arena", check_arena, TOGETHER},
    {"memory", check_memory, TOGETHER},  {"real-window", check_real_window, TOGETHER},
};

} // namespace

int main(int argc, char **argv) {
    Results results;
    Refusal refusal;
    Device *cpu = cpu_create("auto", &refusal);
    if (!cpu) fatal("%s", refusal.text);
    int groups = 0;
    for (const auto &group : GROUPS) {
        if (argc > 1 && std::find(argv + 1, argv + argc, group.name) == argv + argc) continue;
        Gpu *gpu = open_gpu();
        gpu->arena.keeps_blocks_apart = group.blocks == APART;
        group.check(&results, gpu, cpu);
        results.expect(gpu->live_bytes == 0 && gpu->arena.held_bytes == 0,
                       "all memory is released: " + group.name);
        gpu->ops->destroy(gpu);
        groups++;
    }
    cpu->ops->destroy(cpu);
    if (groups < argc - 1) fatal("An argument names no group of checks.");
    return results.finish();
}
