/* A row can be coloured once its earlier neighbours are. Each launch colours the rows that are
 * ready, the frontier, and collects those that this makes ready. No thread waits for another. */
#include "sparse/color.cuh"

#include "launch.cuh"

namespace {

static_assert((int)MAX_ROW_ENTRIES <= (int)COLOR_WORD, "One word must hold every colour");

/* Launches between two looks at the progress. More waste launches at the end; fewer stall more. */
enum { STEPS_PER_LOOK = 96 };
/* Neighbours that a thread reaches for at once. More hide latency; fewer save registers. */
enum { NEIGHBOURS_AT_ONCE = 16 };
/* Small blocks spread a thin frontier over all multiprocessors. */
enum { FRONTIER_THREADS = 64 };

struct Progress {
    Row size[3]; /* Of frontiers, by turns: one is read, one is filled, one is emptied. */
    Row colored, bandwidth;
    int colors;
};

struct Search {
    Matrix graph;
    uint8_t *color;
    int *waiting;   /* For each row, its earlier neighbours without a colour. */
    Row *frontiers; /* Two, by turns, each with room for every row. */
    Progress *progress;

    __device__ Row *frontier(int step) const {
        return frontiers + (int64_t)(step % 2) * graph.rows;
    }
    __device__ void enqueue(int step, Row row) const {
        frontier(step)[atomicAdd(&progress->size[step % 3], 1)] = row;
    }
};

/* A stale read only costs an atomic, and the test spares nearly all of them. */
__device__ void raise_to(int *most, int value) {
    if (value > *most) atomicMax(most, value);
}

struct CountEarlier : Search {
    __device__ void operator()(int64_t item) const {
        const Row row = (Row)item;
        Row earliest = row;
        int earlier = 0;
        for (Offset entry = graph.start[row]; entry < graph.start[row + 1]; entry++) {
            const Row column = graph.column[entry];
            earlier += column < row;
            if (column < earliest) earliest = column;
        }
        waiting[row] = earlier;
        raise_to(&progress->bandwidth, row - earliest);
        if (earlier == 0) enqueue(0, row);
    }
};

struct ColorFrontier : Search {
    int step, threads;

    /* Adds the colours of some earlier neighbours to `taken`, and releases some later ones. */
    __device__ uint64_t visit(Row row, Offset first, Offset end, uint64_t taken) const {
        Row column[NEIGHBOURS_AT_ONCE];
        int answer[NEIGHBOURS_AT_ONCE];
#pragma unroll
        for (int k = 0; k < NEIGHBOURS_AT_ONCE; k++)
            column[k] = first + k < end ? graph.column[first + k] : row;
#pragma unroll
        for (int k = 0; k < NEIGHBOURS_AT_ONCE; k++) {
            answer[k] = column[k] < row ? color[column[k]] : 0;
            if (column[k] > row && column[k] < graph.rows)
                answer[k] = atomicAdd(&waiting[column[k]], -1);
        }
#pragma unroll
        for (int k = 0; k < NEIGHBOURS_AT_ONCE; k++) {
            if (column[k] < row) taken = color_take(taken, 0, answer[k]);
            if (column[k] > row && answer[k] == 1) enqueue(step + 1, column[k]);
        }
        return taken;
    }

    __device__ void operator()(int64_t thread) const {
        const Row size = progress->size[step % 3];
        if (thread == 0) {
            progress->size[(step + 2) % 3] = 0;
            progress->colored += size;
        }
        for (int64_t k = thread; k < size; k += threads) {
            const Row row = frontier(step)[k];
            const Offset end = graph.start[row + 1];
            uint64_t taken = 0;
            for (Offset first = graph.start[row]; first < end; first += NEIGHBOURS_AT_ONCE)
                taken = visit(row, first, end, taken);
            const int lowest = color_lowest_free(taken);
            color[row] = (uint8_t)lowest;
            raise_to(&progress->colors, lowest + 1);
        }
    }
};

} // namespace

Coloring color_graph(Gpu *gpu, Matrix graph) {
    Owned<uint8_t> color = allocate<uint8_t>(gpu, graph.rows);
    const Owned<int> waiting = allocate<int>(gpu, graph.rows);
    const Owned<Row> frontiers = allocate<Row>(gpu, 2 * (size_t)graph.rows);
    const Owned<Progress> progress = allocate<Progress>(gpu, 1);
    const Search search = {graph, color.get(), waiting.get(), frontiers.get(), progress.get()};
    for_each(gpu, graph.rows, CountEarlier{search});

    const int threads = std::min(graph.rows, gpu->resident_warps * WARP / 4);
    Progress seen = {};
    for (int step = 0; seen.colored < graph.rows;) {
        for (int k = 0; k < STEPS_PER_LOOK; k++)
            for_each(gpu, threads, FRONTIER_THREADS, ColorFrontier{search, step++, threads});
        const Row before = seen.colored;
        seen = download(gpu, progress.get());
        if (seen.colored == before)
            fatal("The GPU coloured only %d of %d rows.", seen.colored, graph.rows);
    }
    return {std::move(color), seen.colors, seen.bandwidth};
}
