/* Failing together: what one rank refuses or cannot do, all learn of. */
#include "machine/ranks.h"

#include <stdarg.h>
#include <stdio.h>

bool all_accept(bool accepted, Refusal *refusal) {
    if (ranks_total(!accepted) == 0) return true;
    ranks_broadcast(refusal, sizeof *refusal, ranks_with_largest(!accepted));
    return false;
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
