/* From CSR to slices. Only column numbers decide where an entry goes. */
#pragma once

#include "sparse/slices.cuh"

struct Packed {
    Sliced view;
    double bytes; /* Read by one pass. */
    uint32_t slots, wide_slots;
    Owned<uint32_t> starts; /* Both kinds. */
    Owned<double> value;
    Owned<Row> base, column;
    Owned<int16_t> offset;
};

enum Side { LOWER, UPPER, OFF_RANK };

/* Some rows' entries on one side. Columns become positions, or places in the halo. */
struct Selection {
    Matrix matrix;
    const Row *position;
    Row count;
    const Row *row; /* -1 for padding. */
    Side side;
    double *diagonal; /* If not NULL, receives that of each row. */
};

Packed pack(Gpu *gpu, Selection selection, Techniques techniques);

/* The memory of packed parts with this many rows and entries, empty entries included. */
double pack_predict_bytes(double rows, double entries, Techniques techniques);
