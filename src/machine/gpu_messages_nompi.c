#include "machine/gpu_messages.h"

bool messages_reach_gpu_memory(void) {
    return false;
}
