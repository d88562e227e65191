/* A row's colour is settled once its earlier neighbours' are, so the rows form a wavefront of many
 * thin steps: nx + 2 ny + 4 nz of them on a box. A launch for each step would cost more than the
 * work. Instead each block owns a range of rows, and takes several steps in it with only its own
 * barrier in between. A row that is settled from another range is left in its owner's inbox for the
 * next launch, so the ranges form a pipeline and no block ever waits for another. */
#include "sparse/color.cuh"

#include "launch.cuh"
#include "sparse/slices.cuh"

namespace {

/* A row's colour is at most the number of its neighbours. */
enum { MOST_COLORS = MOST_ROW_ENTRIES };
/* Launches between two looks at the totals. More waste launches at the end; fewer stall more. */
enum { LAUNCHES_PER_LOOK = 8 };
/* Rows that a warp reaches for at once. More hide latency; fewer save registers. */
enum { ROWS_AT_ONCE = 4, WARPS = MAX_THREADS / WARP };

/* Above, the set of the colours that a row's earlier neighbours have; below, how many are yet to
 * tell it theirs. In one word, whoever counts off the last neighbour sees every colour, with no
 * fence. */
using Tally = unsigned long long;
enum { TAKEN_SHIFT = 32 };
static_assert(TAKEN_SHIFT + MOST_COLORS <= 64, "A tally must hold every colour");

struct Totals {
    Row done, bandwidth;
    int colors;
    int touches[MOST_COLORS]; /* As color_turns() takes them. */
};

/* A range's queue holds its settled rows. From `head` on, they have yet to tell their colours. */
struct RangeState {
    Row head, tail;
    Row inbox_count[2];
};

struct Wavefront {
    Matrix graph;
    Row span; /* Rows in a range. */
    uint8_t *color;
    Tally *tally;
    /* Each has an item for every row, of which a range uses its own rows'. */
    Row *queues, *inboxes[2]; /* Launches read and fill the inboxes by turns. */
    RangeState *ranges;
    Totals *totals;

    __device__ Row *inbox(int launch) const {
        return launch % 2 ? inboxes[1] : inboxes[0];
    }
    __device__ void post(int launch, Row row) const {
        const Row range = row / span;
        inbox(launch)[range * span + atomicAdd(&ranges[range].inbox_count[launch % 2], 1)] = row;
    }
    __device__ void settle(Row row, uint64_t taken) const {
        const int lowest = color_lowest_free(taken);
        color[row] = (uint8_t)lowest;
        raise_to(&totals->colors, lowest + 1);
    }
};

struct CountEarlier : Wavefront {
    __device__ void operator()(int64_t item) const {
        const Row row = (Row)item;
        Row earliest = row;
        int earlier = 0;
        for (Offset entry = graph.start[row]; entry < graph.start[row + 1]; entry++) {
            const Row column = graph.column[entry];
            earlier += column < row;
            if (column < earliest) earliest = column;
        }
        tally[row] = earlier;
        raise_to(&totals->bandwidth, row - earliest);
        if (earlier > 0) return;
        settle(row, 0);
        post(0, row);
    }
};

/* A block for each range. */
struct ColorRanges : Wavefront {
    int launch, steps;

    /* This lane's entry of a row, if it is a later row of this rank; otherwise NO_COLUMN. */
    __device__ Row later_neighbour(Row row, int lane) const {
        const Offset entry = graph.start[row] + lane;
        const Row column = entry < graph.start[row + 1] ? graph.column[entry] : row;
        return column > row && column < graph.rows ? column : (Row)NO_COLUMN;
    }

    /* Some queued rows tell their later neighbours their colours, a lane for each entry. */
    __device__ void tell(Row *queue, Row first, Row end, int lane, Row *tail) const {
        Row neighbour[ROWS_AT_ONCE];
        Tally told[ROWS_AT_ONCE];
#pragma unroll
        for (int k = 0; k < ROWS_AT_ONCE; k++) {
            const Row row = queue[first + k < end ? first + k : first];
            const Row column = later_neighbour(row, lane);
            neighbour[k] = first + k < end ? column : (Row)NO_COLUMN;
            told[k] = color_take(0, 0, color[row]) << TAKEN_SHIFT;
        }
#pragma unroll
        for (int k = 0; k < ROWS_AT_ONCE; k++) {
            if (neighbour[k] == NO_COLUMN) continue;
            atomicOr(&tally[neighbour[k]], told[k]);
            told[k] = atomicAdd(&tally[neighbour[k]], (Tally)-1);
        }
#pragma unroll
        for (int k = 0; k < ROWS_AT_ONCE; k++) {
            if (neighbour[k] == NO_COLUMN || (uint32_t)told[k] != 1) continue;
            settle(neighbour[k], told[k] >> TAKEN_SHIFT);
            if (neighbour[k] / span == (Row)blockIdx.x)
                queue[atomicAdd(tail, 1)] = neighbour[k];
            else
                post(launch + 1, neighbour[k]);
        }
    }

    __device__ void operator()(Block &block) const {
        RangeState *range = &ranges[blockIdx.x];
        Row *queue = queues + blockIdx.x * span, &tail = block.shared<Row>();
        const Row first = range->head, posted = range->inbox_count[launch % 2];
        Row head = first, end = range->tail + posted;
        block.phase([&](int thread) {
            for (Row k = thread; k < posted; k += MAX_THREADS)
                queue[end - posted + k] = inbox(launch)[blockIdx.x * span + k];
            if (thread == 0) tail = end;
        });
        for (int step = 0; step < steps && head < end; step++) {
            block.phase([&](int thread) {
                for (Row k = head + thread / WARP * ROWS_AT_ONCE; k < end;
                     k += WARPS * ROWS_AT_ONCE)
                    tell(queue, k, end, thread % WARP, &tail);
            });
            head = end;
            block.phase([&](int) { end = tail; });
        }
        block.phase([&](int thread) {
            if (thread != 0) return;
            range->head = head;
            range->tail = end;
            range->inbox_count[launch % 2] = 0;
            atomicAdd(&totals->done, head - first);
        });
    }
};

/* Without injected rows, those of colour 0 stand in. */
struct CountTouches {
    Matrix graph;
    const Row *injected;
    const uint8_t *color;
    int colors;
    int *touches;

    __device__ void operator()(int64_t item) const {
        const Row row = injected ? injected[item] : (Row)item;
        if (!injected && color[row] != 0) return;
        /* Six bits count a colour's neighbours, so a word counts ten colours in one pass. */
        constexpr int BITS = 6, PER_WORD = 10;
        for (int first = 0; first < colors; first += PER_WORD) {
            uint64_t counts = 0;
            for (Offset entry = graph.start[row]; entry < graph.start[row + 1]; entry++) {
                const Row column = graph.column[entry];
                if (column == row || column >= graph.rows) continue;
                const unsigned k = color[column] - first;
                if (k < PER_WORD) counts += (uint64_t)1 << BITS * k;
            }
            for (int k = first; counts != 0; k++, counts >>= BITS)
                raise_to(&touches[k], (int)(counts % (1 << BITS)));
        }
    }
};

struct ColorsToTurns {
    uint8_t *color;
    int turn[MOST_COLORS];

    __device__ void operator()(int64_t row) const {
        color[row] = (uint8_t)turn[color[row]];
    }
};

Totals settle_colors(Gpu *gpu, Matrix graph, uint8_t *color, Totals *totals) {
    const Row rows = graph.rows;
    const Row span =
        std::max((Row)groups_of(rows, gpu->multiprocessors), gpu->tuning.coloring_rows);
    const int ranges = (int)groups_of(rows, span);
    const Owned<Tally> tally = allocate_unset<Tally>(gpu, rows);
    const Owned<Row> lists = allocate_unset<Row>(gpu, 3 * (size_t)rows);
    const Owned<RangeState> states = allocate<RangeState>(gpu, ranges);
    Row *queues = lists.get(), *inboxes = queues + rows;
    const Wavefront wavefront = {
        graph, span, color, tally.get(), queues, {inboxes, inboxes + rows}, states.get(), totals};
    for_each(gpu, rows, CountEarlier{wavefront});

    /* The first look waits until the pipeline can have filled. */
    Totals seen = {};
    for (int launch = 0, look = ranges; seen.done < rows;) {
        for (look += LAUNCHES_PER_LOOK; launch < look; launch++)
            for_each_block(gpu, ranges, MAX_THREADS,
                           ColorRanges{wavefront, launch, gpu->tuning.coloring_steps});
        const Row before = seen.done;
        seen = download(gpu, totals);
        if (seen.done == before) fatal("The GPU coloured only %d of %d rows.", seen.done, rows);
    }
    return seen;
}

} // namespace

Coloring color_graph(Gpu *gpu, Matrix graph, RowList injected) {
    Owned<uint8_t> color = allocate_unset<uint8_t>(gpu, graph.rows);
    const Owned<Totals> totals = allocate<Totals>(gpu, 1);
    const Totals settled = settle_colors(gpu, graph, color.get(), totals.get());
    for_each(gpu, injected.row ? injected.count : graph.rows,
             CountTouches{graph, injected.row, color.get(), settled.colors, totals->touches});

    ColorsToTurns relabel = {color.get(), {}};
    color_turns(settled.colors, download(gpu, totals.get()).touches, TURNS_BY_NUMBER, relabel.turn);
    for_each(gpu, graph.rows, relabel);
    return {std::move(color), settled.colors, settled.bandwidth};
}
