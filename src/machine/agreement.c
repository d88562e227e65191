/* Failing together: what one rank refuses or cannot do, all learn of. */
#include "machine/ranks.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

bool group_accepts(Group *group, bool accepted, Refusal *refusal) {
    const int nobody = INT_MAX;
    double first_refusing = accepted ? nobody : group_self(group);
    group_reduce(group, &first_refusing, 1, REDUCE_MIN);
    if (first_refusing != nobody)
        group_broadcast(group, refusal, sizeof *refusal, (int)first_refusing);
    return group_is_sound(group, refusal) && first_refusing == nobody;
}

void fatal(const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "xhpcg: rank %d failed: %s\n", ranks_self(), cause);
    ranks_abort(STATUS_FAILED);
}
