#include "has.h"

int has_cuda(void) {
    return 1;
}
