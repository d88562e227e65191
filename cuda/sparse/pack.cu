/* From CSR to slices. Only column numbers decide where an entry goes. */
#include "sparse/pack.cuh"

#include "launch.cuh"
#include "scan.cuh"

namespace {

static_assert(MAX_ROW_ENTRIES <= 32, "A mask has a bit for each entry of a row");

struct Packing : Selection {
    uint32_t *mask; /* For each place, which of its row's entries are selected. */
    Sliced part;

    __device__ Offset first_entry(int64_t place) const {
        return mask[place] ? matrix.start[row[place]] : 0;
    }
    __device__ Row column_of(Offset entry) const {
        const Row column = matrix.column[entry];
        return side == OFF_RANK ? column - matrix.rows : position[column];
    }
    /* The place of a slice's first longest row, which is its pattern. */
    __device__ int64_t pattern_of(int64_t slice) const {
        int64_t longest = slice * WARP;
        for (int64_t place = longest + 1; place < (slice + 1) * WARP; place++)
            if (__popc(mask[place]) > __popc(mask[longest])) longest = place;
        return longest;
    }
    /* Calls visit(slot, entry, column) for a place's selected entries, in ascending slots. */
    template <typename Visit>
    __device__ void line_up(int64_t place, Visit visit) const {
        const uint32_t *start = &part.start[place / WARP];
        const Offset first = first_entry(place);
        int slot = 0;
        for (uint32_t left = mask[place]; left; left &= left - 1) {
            const Offset entry = first + __ffs(left) - 1;
            const Row column = column_of(entry);
            slot = slot_for(column, part.base + start[0], slot,
                            (int)(start[1] - start[0]) - __popc(left));
            visit(slot++, entry, column);
        }
    }
};

struct SelectEntries : Packing {
    __device__ void operator()(int64_t place) const {
        const Row own = row[place];
        if (own < 0) return;
        const Offset first = matrix.start[own];
        const int entries = (int)(matrix.start[own + 1] - first);
        const Row here = position[own];
        uint32_t selected = 0;
        for (int k = 0; k < entries; k++) {
            const Row column = matrix.column[first + k];
            const Side found = column >= matrix.rows     ? OFF_RANK
                               : position[column] < here ? LOWER
                                                         : UPPER;
            selected |= (uint32_t)(found == side && column != own) << k;
        }
        mask[place] = selected;
    }
};

struct MeasureSlices : Packing {
    bool all_wide;
    __device__ void operator()(int64_t slice) const {
        const uint32_t width = __popc(mask[pattern_of(slice)]);
        part.start[slice] = width;
        if (all_wide) part.wide_start[slice] = width;
    }
};

struct WriteBases : Packing {
    __device__ void operator()(int64_t slice) const {
        const int64_t pattern = pattern_of(slice);
        const Offset first = first_entry(pattern);
        Row *base = part.base + part.start[slice];
        for (uint32_t left = mask[pattern]; left; left &= left - 1)
            *base++ = column_of(first + __ffs(left) - 1);
    }
};

struct FindWideSlices : Packing {
    __device__ void operator()(int64_t place) const {
        const uint32_t *start = &part.start[place / WARP];
        const Row *base = part.base + start[0];
        bool fits = true;
        line_up(place, [&](int slot, Offset, Row column) {
            fits &= slot_is_near(column, base[slot]) && column - base[slot] != NO_OFFSET;
        });
        if (!fits) atomicMax(&part.wide_start[place / WARP], start[1] - start[0]);
    }
};

struct FillSlices : Packing {
    __device__ void operator()(int64_t place) const {
        const SlicedRow target = sliced_row(part, (Row)place);
        const auto write_index = [&](int slot, Row column) {
            if (target.is_wide)
                target.column[slot * WARP] = column;
            else
                target.offset[slot * WARP] =
                    (int16_t)(column == NO_COLUMN ? NO_OFFSET : column - target.base[slot]);
        };
        int next = 0;
        line_up(place, [&](int slot, Offset entry, Row column) {
            while (next < slot) write_index(next++, NO_COLUMN);
            write_index(next++, column);
            target.value[slot * WARP] = matrix.value[entry];
        });
        while (next < target.width) write_index(next++, NO_COLUMN);
    }
};

/* Allocates one of a part's arrays, and returns it for the kernels' view. */
template <typename T>
T *attach(Gpu *gpu, Owned<T> *owner, size_t count) {
    *owner = allocate<T>(gpu, count);
    return owner->get();
}

} // namespace

Packed pack(Gpu *gpu, Selection selection, bool short_indices) {
    const int64_t slices = groups_of(selection.count, WARP), places = slices * WARP;
    const Owned<uint32_t> mask = allocate<uint32_t>(gpu, places);
    Packed packed = {};
    Packing packing = {selection, mask.get(), {}};
    Sliced &part = packing.part;

    part.start = attach(gpu, &packed.start, slices + 1);
    part.wide_start = attach(gpu, &packed.wide_start, slices + 1);
    for_each(gpu, selection.count, SelectEntries{packing});
    for_each(gpu, slices, MeasureSlices{packing, !short_indices});
    packed.slots = exclusive_scan(gpu, part.start, slices + 1);

    part.base = attach(gpu, &packed.base, packed.slots);
    for_each(gpu, slices, WriteBases{packing});
    if (short_indices) for_each(gpu, places, FindWideSlices{packing});
    packed.wide_slots = exclusive_scan(gpu, part.wide_start, slices + 1);

    const size_t wide = packed.wide_slots, narrow = packed.slots - wide;
    part.value = attach(gpu, &packed.value, (narrow + wide) * WARP);
    part.offset = attach(gpu, &packed.offset, narrow * WARP);
    part.column = attach(gpu, &packed.column, wide * WARP);
    for_each(gpu, places, FillSlices{packing});

    packed.view = part;
    packed.bytes = (double)(narrow * NARROW_SLOT_BYTES + wide * WIDE_SLOT_BYTES +
                            slices * 2 * sizeof(uint32_t));
    return packed;
}

Owned<double> pack_diagonal(Gpu *gpu, Matrix matrix, Row length, const Row *row) {
    Owned<double> result = allocate<double>(gpu, length);
    double *diagonal = result.get();
    for_each(gpu, length, [=] __device__(int64_t place) {
        const Row own = row[place];
        if (own < 0) return;
        Offset entry = matrix.start[own];
        while (entry + 1 < matrix.start[own + 1] && matrix.column[entry] != own) entry++;
        diagonal[place] = matrix.value[entry];
    });
    return result;
}
