/* What can be wrong with one rank's part of a caller's levels. */
#include "library/library.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* The rank's rows and its halo's hash slots must all be numbered by a Row. */
enum { MOST_ROWS = 1 << 28, MOST_CROSSINGS = 1 << 29 };

static __attribute__((format(printf, 3, 4))) bool refuse_input(const Input *input, Refusal *refusal,
                                                               const char *format, ...) {
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return refuse(refusal, "Rank %d, level %d: %s.", input->rank, input->level, cause);
}

static bool read_shape(Input *input, Refusal *refusal) {
    const swift_hpcg_level *given = &input->given;
    if (given->rows < 0 || given->rows >= MOST_ROWS)
        return refuse_input(input, refusal, "there are %d rows, not from 0 to %d", given->rows,
                            MOST_ROWS - 1);
    if (given->rows == 0) return true;
    if (!given->start || !given->column || !given->value)
        return refuse_input(input, refusal, "start, column or value is NULL");
    if (input->level > 0 && !given->injected)
        return refuse_input(input, refusal, "injected is NULL");
    if (given->start[0] != 0)
        return refuse_input(input, refusal, "start[0] is %" PRId64 ", not 0", given->start[0]);
    for (Row row = 0; row < given->rows; row++) {
        if (given->start[row + 1] < given->start[row])
            return refuse_input(input, refusal, "start[%d] is below start[%d]", row + 1, row);
        const Offset length = given->start[row + 1] - given->start[row];
        if (length > input->longest_row) input->longest_row = length;
    }
    input->entries = given->start[given->rows];
    return true;
}

/* Adds the row's off-rank entries to *crossings. */
static bool read_row(const Input *input, Row row, Offset *crossings, Refusal *refusal) {
    const swift_hpcg_level *given = &input->given;
    const OwnedRows own = {.first = input->first_row, .count = given->rows};
    const GlobalRow global = own.first + row;
    bool has_diagonal = false;
    for (Offset entry = given->start[row]; entry < given->start[row + 1]; entry++) {
        const GlobalRow column = given->column[entry];
        if (column < 0 || column >= input->global_rows)
            return refuse_input(input, refusal,
                                "row %" PRId64 " has column %" PRId64
                                ", which is out of the range from 0 to %" PRId64,
                                global, column, input->global_rows - 1);
        if (!isfinite(given->value[entry]))
            return refuse_input(input, refusal,
                                "the value in row %" PRId64 ", column %" PRId64 " is not finite",
                                global, column);
        if (column == global && given->value[entry] == 0.0)
            return refuse_input(input, refusal, "the diagonal of row %" PRId64 " is zero", global);
        has_diagonal |= column == global;
        *crossings += !owned_rows_hold(own, column);
    }
    return has_diagonal || refuse_input(input, refusal, "row %" PRId64 " has no diagonal", global);
}

static bool read_entries(Input *input, int ranks, Refusal *refusal) {
    const Row rows = input->given.rows;
    Offset crossings = 0;
    for (Row row = 0; row < rows; row++)
        if (!read_row(input, row, &crossings, refusal)) return false;
    const double all_others_rows = (double)(input->global_rows - rows);
    const double own_rows_to_all = (double)rows * (ranks - 1);
    const double most = fmin((double)crossings, fmax(all_others_rows, own_rows_to_all));
    if (most > MOST_CROSSINGS)
        return refuse_input(input, refusal, "more than %d entries have other ranks' columns",
                            MOST_CROSSINGS);
    input->most_crossings = (Row)most;
    return true;
}

static bool levels_agree(Group *group, int levels, const swift_hpcg_level *given,
                         Refusal *refusal) {
    double range[] = {levels, -(double)levels};
    group_reduce(group, range, 2, REDUCE_MAX);
    if (range[0] != -range[1])
        return refuse(refusal, "Some ranks give %g levels and some %g.", -range[1], range[0]);
    if (levels < 1 || levels > LEVELS)
        return refuse(refusal, "There are %d levels, not from 1 to %d.", levels, LEVELS);
    return given || refuse(refusal, "Rank %d: the array of levels is NULL.", group_self(group));
}

bool inputs_read(Group *group, int levels, const swift_hpcg_level *given, Input *inputs,
                 Refusal *refusal) {
    if (!group_accepts(group, levels_agree(group, levels, given, refusal), refusal)) return false;
    for (int level = 0; level < levels; level++) {
        Input *input = &inputs[level];
        *input = (Input){.given = given[level], .level = level, .rank = group_self(group)};
        if (!group_accepts(group, read_shape(input, refusal), refusal)) return false;
        input->first_row = group_total_before(group, input->given.rows);
        input->global_rows = group_total(group, input->given.rows);
        if (!group_accepts(group, read_entries(input, group_count(group), refusal), refusal))
            return false;
    }
    return true;
}

bool input_has_no_duplicate(const Input *input, const Level *level, Refusal *refusal) {
    const Matrix *matrix = &level->matrix;
    Row *seen_before = memory_allocate((size_t)matrix->rows + level->halo.count, sizeof(Row));
    bool accepted = true;
    for (Row row = 0; row < matrix->rows && accepted; row++) {
        for (Offset entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            if (seen_before[matrix->column[entry]] == row + 1)
                accepted =
                    refuse_input(input, refusal, "row %" PRId64 " has column %" PRId64 " twice",
                                 input->first_row + row, input->given.column[entry]);
            seen_before[matrix->column[entry]] = row + 1;
        }
    }
    memory_release(seen_before);
    return accepted;
}

bool input_injects_once(const Input *input, Row fine_rows, Refusal *refusal) {
    bool *taken = memory_allocate(fine_rows, sizeof *taken), accepted = true;
    for (Row row = 0; row < input->given.rows && accepted; row++) {
        const Row fine = input->given.injected[row];
        if (fine < 0 || fine >= fine_rows)
            accepted = refuse_input(input, refusal,
                                    "injected[%d] is %d, but the rank has %d rows on level %d", row,
                                    fine, fine_rows, input->level - 1);
        else if (taken[fine])
            accepted = refuse_input(input, refusal, "injected holds %d twice", fine);
        else
            taken[fine] = true;
    }
    memory_release(taken);
    return accepted;
}
