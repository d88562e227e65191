/* What the files of library/ share. A function that refuses words the cause for the caller. */
#pragma once

#include "machine/group.h"
#include "problem/ownership.h"
#include "problem/problem.h"
#include "swift_hpcg.h"

/* One rank's part of a caller's level, and what is known of it. */
typedef struct {
    swift_hpcg_level given;
    int level, rank;
    GlobalRow first_row, global_rows;
    Offset entries, longest_row;
    Row most_crossings; /* Bounds the items that its halo receives, and those that it sends. */
} Input;

/* options.c */
bool options_read(const swift_hpcg_options *options, Method *method, Refusal *refusal);

/* input.c. Collective. Refuses all that shows without allocating anything. */
bool inputs_read(Group *group, int levels, const swift_hpcg_level *given, Input *inputs,
                 Refusal *refusal);
/* These two are local. The matrix is the input's, with local columns. */
bool input_has_no_duplicate(const Input *input, const Level *level, Refusal *refusal);
bool input_injects_once(const Input *input, Row fine_rows, Refusal *refusal);

/* symmetry.c. Collective, with the same result on every rank. The input has no duplicate. */
bool pattern_is_symmetric(Group *group, const Input *input, Refusal *refusal);

/* directory.c. The rows of this rank, and of just those ranks that own one of its columns. */
typedef struct {
    int count;
    OwnedRows *owned; /* Ascending. */
} Directory;

Directory directory_create(Group *group, const Input *input); /* Collective. */
void directory_destroy(Directory *directory);
/* In the form that Owners takes, with a Directory as the context. */
OwnedRows directory_rows_around(const void *context, GlobalRow row);

/* import.c. Collective over the device's group. Returns NULL if any rank refuses. */
Problem *problem_import(Device *device, int levels, const Input *inputs, Refusal *refusal);

/* headroom.c. The rest of the program takes a failed allocation to be fatal, so the library makes
 * sure of the room for each step first. Collective. */
bool has_room(Group *group, double bytes, Refusal *refusal);
double room_to_import(int levels, const Input *inputs);
double room_to_pack(int levels, const Input *inputs);
