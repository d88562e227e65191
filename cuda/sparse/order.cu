/* A smoother that colours single rows is ordered on the device, and any other on the host. */
#include "sparse/order.cuh"

#include "launch.cuh"
#include "scan.cuh"

namespace {

/* Rows are counted, and windows are cut, in chunks of this many consecutive rows. */
enum { CHUNK = 32 };

/* Sweeping whole colours reads x from memory once for each. Skewed windows keep it in the cache:
 * a colour's rows are cut into windows, each colour's cuts lie one bandwidth before those of the
 * colour before it, and stage s holds window s - t of the colour whose turn is t. A neighbour with
 * an earlier turn is in the same window or an earlier one, so it is in an earlier stage, and the
 * arithmetic is that of whole colours. */
struct Windows {
    int turns, count;
    int64_t chunks, width, skew; /* All in chunks. */

    __device__ int of_chunk(int turn, int64_t chunk) const {
        return (int)((chunk + turn * skew) / width);
    }
    __device__ int64_t first_chunk(int turn, int window) const {
        const int64_t chunk = window * width - turn * skew;
        return chunk < 0 ? 0 : chunk > chunks ? chunks : chunk;
    }
    /* A bucket is one window of one colour. Each colour has a spare, which marks its end. */
    __host__ __device__ int bucket(int turn, int window) const {
        return turn * (count + 1) + window;
    }
};

/* A stage touches another window of x for each colour, and all of x there, whatever its colour. So
 * with eight colours, the cache must hold 64 bytes for each row of a window. */
int64_t window_rows(const Gpu *gpu, int colors) {
    return gpu->cache_bytes * gpu->tuning.window_percent / 100 / (colors * (int64_t)sizeof(double));
}

/* Without tiling, each colour is one window. */
Windows choose_windows(const Gpu *gpu, Row rows, const Coloring &coloring, Techniques techniques) {
    const int64_t chunks = groups_of(rows, CHUNK), skew = groups_of(coloring.bandwidth, CHUNK);
    const int64_t width =
        std::max({groups_of(window_rows(gpu, coloring.colors), CHUNK), skew, (int64_t)1});
    if (!uses(techniques, TECHNIQUE_TILING) || chunks / width < gpu->tuning.fewest_windows)
        return {coloring.colors, 1, chunks, chunks, 0};
    const int count = (int)groups_of(chunks + (coloring.colors - 1) * skew, width);
    return {coloring.colors, count, chunks, width, skew};
}

/* The rows from `first` up to `end` that have this turn. */
__device__ uint32_t count_turn(const uint8_t *turn_of, int turn, int64_t first, int64_t end) {
    uint32_t count = 0;
    for (int64_t row = first; row < end; row++) count += turn_of[row] == turn;
    return count;
}

/* For each turn and chunk, the rows that come before it when sorted by turn. */
Owned<uint32_t> rank_chunks(Gpu *gpu, Row rows, const uint8_t *turn_of, Windows windows) {
    const int64_t cells = windows.turns * windows.chunks;
    Owned<uint32_t> ranks = allocate<uint32_t>(gpu, cells + 1);
    uint32_t *rank = ranks.get();
    for_each(gpu, cells, [=] __device__(int64_t cell) {
        const int64_t first = cell % windows.chunks * CHUNK;
        rank[cell] = count_turn(turn_of, (int)(cell / windows.chunks), first,
                                first + CHUNK < rows ? first + CHUNK : rows);
    });
    if (exclusive_scan(gpu, rank, cells + 1) != (uint32_t)rows)
        fatal("The GPU lost rows while ordering them.");
    return ranks;
}

std::vector<Row> rank_buckets(Gpu *gpu, const uint32_t *rank, Windows windows) {
    const int buckets = windows.bucket(windows.turns, 0);
    const Owned<Row> firsts = allocate_unset<Row>(gpu, buckets);
    Row *first = firsts.get();
    for_each(gpu, buckets, [=] __device__(int64_t bucket) {
        const int turn = (int)bucket / (windows.count + 1);
        const int window = (int)bucket % (windows.count + 1);
        first[bucket] = (Row)rank[turn * windows.chunks + windows.first_chunk(turn, window)];
    });
    return download(gpu, first, buckets);
}

/* Lays the buckets out stage by stage, each in slices of its own. Returns, for each, what to add
 * to a row's rank to get its position. */
std::vector<Row> lay_out_buckets(Windows windows, const std::vector<Row> &first_rank,
                                 std::vector<Piece> *stages) {
    std::vector<Row> shift(first_rank.size());
    Row slices = 0;
    for (int stage = 0; stage < windows.count + windows.turns - 1; stage++) {
        const Row first_slice = slices;
        for (int turn = 0; turn < windows.turns; turn++) {
            if (stage < turn || stage - turn >= windows.count) continue;
            const int bucket = windows.bucket(turn, stage - turn);
            shift[bucket] = slices * WARP - first_rank[bucket];
            slices += (Row)groups_of(first_rank[bucket + 1] - first_rank[bucket], WARP);
        }
        if (slices > first_slice) stages->push_back({first_slice, slices - first_slice, 1});
    }
    if (slices == 0) fatal("The GPU found no rows to order.");
    return shift;
}

void place_rows(Gpu *gpu, Row rows, Row length, const uint8_t *turn_of, Windows windows,
                const uint32_t *rank, const Row *shift, Row *position, Row *row_at) {
    for_each(gpu, length, [=] __device__(int64_t place) { row_at[place] = -1; });
    for_each(gpu, rows, [=] __device__(int64_t row) {
        const int turn = turn_of[row];
        const int64_t chunk = row / CHUNK;
        const Row place = shift[windows.bucket(turn, windows.of_chunk(turn, chunk))] +
                          (Row)(rank[turn * windows.chunks + chunk] +
                                count_turn(turn_of, turn, chunk * CHUNK, row));
        position[row] = place;
        row_at[place] = (Row)row;
    });
}

Order order_by_color(Gpu *gpu, Matrix graph, RowList injected, Techniques techniques,
                     Layout *layout) {
    const Coloring coloring = color_graph(gpu, graph, injected);
    const Windows windows = choose_windows(gpu, graph.rows, coloring, techniques);
    const Owned<uint32_t> rank = rank_chunks(gpu, graph.rows, coloring.turn.get(), windows);
    Order order;
    const std::vector<Row> shift =
        lay_out_buckets(windows, rank_buckets(gpu, rank.get(), windows), &order.stages);

    layout->length = (order.stages.back().first_slice + order.stages.back().bundles) * WARP;
    snprintf(layout->detail, sizeof layout->detail, "%d colours in %zu stages", coloring.colors,
             order.stages.size());
    order.position = allocate_unset<Row>(gpu, graph.rows);
    order.row = allocate_unset<Row>(gpu, layout->length);
    place_rows(gpu, graph.rows, layout->length, coloring.turn.get(), windows, rank.get(),
               upload(gpu, shift.data(), shift.size()).get(), order.position.get(),
               order.row.get());
    return order;
}

Order order_on_host(Gpu *gpu, Matrix graph, RowList injected, ScheduleRequest request,
                    Layout *layout) {
    std::vector<Offset> start = download(gpu, graph.start, (size_t)graph.rows + 1);
    std::vector<Row> column = download(gpu, graph.column, start.back());
    const std::vector<Row> injected_rows = download(gpu, injected.row, injected.count);
    request.injected = injected.row ? injected_rows.data() : nullptr;
    request.injected_count = injected.count;
    const Matrix copy = {graph.rows, start.data(), column.data(), nullptr};
    Schedule schedule = schedule_create(&copy, request);

    layout->length = schedule.length;
    schedule_describe(&schedule, layout->detail, sizeof layout->detail);
    Order order = {upload(gpu, schedule.position, graph.rows),
                   upload(gpu, schedule.row, schedule.length),
                   std::vector<Piece>(schedule.piece, schedule.piece + schedule.stages)};
    schedule_destroy(&schedule);
    return order;
}

/* A GPU needs far more parallelism than any smoother but `color` has. */
Smoother smoother_of(const Method *method, int level) {
    return method->smoother[level] == SMOOTHER_AUTO ? SMOOTHER_COLOR : method->smoother[level];
}

} // namespace

const SmootherTraits *order_traits(const Method *method, int level) {
    return smoother_traits(smoother_of(method, level));
}

Order order_create(Gpu *gpu, Matrix graph, RowList injected, const Method *method, int level,
                   Layout *layout) {
    const ScheduleRequest request = {.smoother = smoother_of(method, level),
                                     .level = level,
                                     .lanes = WARP,
                                     .threads = 1,
                                     .workers = gpu->resident_warps,
                                     .block_size = method->block_size,
                                     .colors = method->colors};
    Order order = order_traits(method, level)->colors_single_rows
                      ? order_by_color(gpu, graph, injected, techniques_of(method), layout)
                      : order_on_host(gpu, graph, injected, request, layout);
    layout->smoother = request.smoother;
    layout->position = order.position.get();
    return order;
}

/* Each stage ends in a slice that is half empty on average, and only natural order has enough
 * stages for that to count. */
double order_predict_length(const Box *box, const Method *method, int level) {
    const double stages = (box->size[0] + 2 * box->size[1] + 4 * box->size[2]) >> level;
    const double padding = order_traits(method, level)->keeps_natural_order ? stages * WARP / 2 : 0;
    return footprint_rows(box, level) + padding;
}
