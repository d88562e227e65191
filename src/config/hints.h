/* What to tell a user who gave an option that does not exist. */
#pragma once

#include <stddef.h>

typedef struct {
    char text[240]; /* Whole sentences. */
} Hint;

/* For the first `length` bytes of `name`: the counterpart of another HPCG's option, the option that
 * a slip was meant for, or where to look. `dashes` goes before a suggested name. */
Hint hint_for_unknown(const char *name, size_t length, const char *dashes);
