/* A block packs one slice, through shared memory. A warp reads a CSR row, a lane for each entry,
 * and writes a slot, a lane for each row, so that both touch whole lines. A first pass finds each
 * slice's size, and a second fills it. */
#include "sparse/pack.cuh"

#include "launch.cuh"
#include "scan.cuh"

namespace {

enum { WARPS = 4, THREADS = WARPS * WARP, NO_ENTRY = -1 };

/* A slice's rows, and where their selected entries go. Spare columns avoid bank conflicts. */
struct Lineup {
    Row column[WARP][MOST_ROW_ENTRIES + 1]; /* NO_COLUMN unless the entry is selected. */
    uint32_t selected[WARP];                /* A bit for each of a row's entries. */
    Row base[MOST_ROW_ENTRIES];
    int8_t entry[MOST_ROW_ENTRIES][WARP]; /* For each slot and row; NO_ENTRY if it stays empty. */
    int width, is_wide;
};

struct Packing : Selection {
    bool all_wide;
    Sliced part;

    /* Where an entry of row `own` points in the part; NO_COLUMN if it is not on this side. */
    __device__ Row selected_column(Row own, Row column) const {
        if (column >= matrix.rows) return side == OFF_RANK ? column - matrix.rows : (Row)NO_COLUMN;
        if (side == OFF_RANK || column == own) return NO_COLUMN;
        const Row place = position[column];
        return (place < position[own]) == (side == LOWER) ? place : (Row)NO_COLUMN;
    }

    /* Calls visit(lane, row, entry) for this thread's entry of some rows, where they have one. */
    template <typename Visit>
    __device__ void read_rows(Lineup &lineup, int thread, Visit visit) const {
#pragma unroll
        for (int k = 0; k < WARP / WARPS; k++) {
            const int lane = thread / WARP + k * WARPS;
            const int64_t place = (int64_t)blockIdx.x * WARP + lane;
            const Row own = place < count ? row[place] : -1;
            const Offset entry = own < 0 ? 0 : matrix.start[own] + thread % WARP;
            const bool exists = own >= 0 && entry < matrix.start[own + 1];
            lineup.column[lane][thread % WARP] =
                exists ? selected_column(own, matrix.column[entry]) : (Row)NO_COLUMN;
            if (exists) visit(lane, own, entry);
        }
    }

    /* The first longest row is the pattern, and its columns are the slots' bases. */
    __device__ void copy_pattern(Lineup &lineup, int entry) const {
        int pattern = 0;
        for (int lane = 1; lane < WARP; lane++)
            if (__popc(lineup.selected[lane]) > __popc(lineup.selected[pattern])) pattern = lane;
        const uint32_t selected = lineup.selected[pattern], own = 1U << entry;
        if (selected & own)
            lineup.base[__popc(selected & (own - 1))] = lineup.column[pattern][entry];
        if (entry != 0) return;
        lineup.width = __popc(selected);
        lineup.is_wide = all_wide;
    }

    __device__ static void choose_slots(Lineup &lineup, int lane) {
        for (int slot = 0; slot < lineup.width; slot++) lineup.entry[slot][lane] = NO_ENTRY;
        int slot = 0;
        for (uint32_t left = lineup.selected[lane]; left; left &= left - 1, slot++) {
            const int entry = __ffs(left) - 1;
            const Row column = lineup.column[lane][entry];
            slot = slot_for(column, lineup.base, slot, lineup.width - __popc(left));
            lineup.entry[slot][lane] = (int8_t)entry;
            if (!slot_is_near(column, lineup.base[slot]) || column - lineup.base[slot] == NO_OFFSET)
                atomicMax(&lineup.is_wide, 1);
        }
    }

    /* Completes a lineup whose columns are read. One warp does it. */
    __device__ void line_up(Block &block, Lineup &lineup) const {
        block.phase([&](int lane) {
            if (lane >= WARP) return;
            uint32_t selected = 0;
            for (int entry = 0; entry < MOST_ROW_ENTRIES; entry++)
                selected |= (uint32_t)(lineup.column[lane][entry] != NO_COLUMN) << entry;
            lineup.selected[lane] = selected;
        });
        block.phase([&](int entry) {
            if (entry < MOST_ROW_ENTRIES) copy_pattern(lineup, entry);
        });
        block.phase([&](int lane) {
            if (lane < WARP) choose_slots(lineup, lane);
        });
    }
};

/* Leaves each slice's own number of slots where the starts will be. */
struct MeasureSlices : Packing {
    __device__ void operator()(Block &block) const {
        Lineup &lineup = block.shared<Lineup>();
        block.phase([&](int thread) { read_rows(lineup, thread, [](int, Row, Offset) {}); });
        line_up(block, lineup);
        block.phase([&](int thread) {
            if (thread != 0) return;
            part.start[blockIdx.x] = lineup.width;
            part.wide_start[blockIdx.x] = lineup.is_wide ? lineup.width : 0;
        });
    }
};

struct FillSlices : Packing {
    struct Shared : Lineup {
        double value[WARP][MOST_ROW_ENTRIES + 1];
    };

    __device__ void write_slots(const Shared &shared, int thread) const {
        const int lane = thread % WARP;
        const SlicedRow target = sliced_row(part, (Row)blockIdx.x * WARP + lane);
        if (thread < target.width) target.base[thread] = shared.base[thread];
        for (int slot = thread / WARP; slot < target.width; slot += WARPS) {
            const int entry = shared.entry[slot][lane];
            const bool is_empty = entry == NO_ENTRY;
            const Row column = is_empty ? (Row)NO_COLUMN : shared.column[lane][entry];
            target.value[slot * WARP] = is_empty ? 0.0 : shared.value[lane][entry];
            if (target.is_wide)
                target.column[slot * WARP] = column;
            else
                target.offset[slot * WARP] =
                    (int16_t)(is_empty ? NO_OFFSET : column - shared.base[slot]);
        }
    }

    __device__ void operator()(Block &block) const {
        Shared &shared = block.shared<Shared>();
        block.phase([&](int thread) {
            read_rows(shared, thread, [&](int lane, Row own, Offset entry) {
                const double value = shared.value[lane][thread % WARP] = matrix.value[entry];
                if (diagonal && matrix.column[entry] == own)
                    diagonal[(int64_t)blockIdx.x * WARP + lane] = value;
            });
        });
        line_up(block, shared);
        block.phase([&](int thread) { write_slots(shared, thread); });
    }
};

/* Allocates one of a part's arrays, and returns it for the kernels' view. */
template <typename T>
T *attach(Gpu *gpu, Owned<T> *owner, size_t count) {
    *owner = allocate_unset<T>(gpu, count);
    return owner->get();
}

constexpr size_t START_BYTES = 2 * sizeof(uint32_t); /* For each slice. */

} // namespace

Packed pack(Gpu *gpu, Selection selection, Techniques techniques) {
    const int64_t slices = groups_of(selection.count, WARP);
    Packed packed = {.starts = allocate<uint32_t>(gpu, 2 * (slices + 1))};
    Packing packing = {selection, !uses(techniques, TECHNIQUE_SHORT_INDICES), {}};
    Sliced &part = packing.part;

    part.start = packed.starts.get();
    part.wide_start = part.start + slices + 1;
    for_each_block(gpu, slices, THREADS, MeasureSlices{packing});
    packed.slots = exclusive_scan(gpu, part.start, slices + 1);
    packed.wide_slots = exclusive_scan(gpu, part.wide_start, slices + 1);

    const size_t wide = packed.wide_slots, narrow = packed.slots - wide;
    part.value = attach(gpu, &packed.value, (narrow + wide) * WARP);
    part.offset = attach(gpu, &packed.offset, narrow * WARP);
    part.column = attach(gpu, &packed.column, wide * WARP);
    part.base = attach(gpu, &packed.base, narrow + wide);
    for_each_block(gpu, slices, THREADS, FillSlices{packing});

    packed.view = part;
    packed.bytes =
        (double)(narrow * NARROW_SLOT_BYTES + wide * WIDE_SLOT_BYTES + slices * START_BYTES);
    return packed;
}

double pack_predict_bytes(double rows, double entries, Techniques techniques) {
    constexpr double TYPICAL_WIDE_PART = 0.005; /* Of slices, that 16-bit offsets do not suit. */
    constexpr double UNUSED_BASE_BYTES = sizeof(Row);
    const double wide = uses(techniques, TECHNIQUE_SHORT_INDICES) ? TYPICAL_WIDE_PART : 1.0;
    const double slot_bytes =
        wide * (WIDE_SLOT_BYTES + UNUSED_BASE_BYTES) + (1.0 - wide) * NARROW_SLOT_BYTES;
    return (entries * slot_bytes + rows * START_BYTES) / WARP;
}
