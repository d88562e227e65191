#include "report/json.h"

#include <errno.h>

bool json_is_available(void) {
    return false;
}

bool json_write(const Tree *report, const Result *result, FILE *stream) {
    (void)report, (void)result, (void)stream;
    errno = ENOTSUP;
    return false;
}
