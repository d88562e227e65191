/* What MPI can do with a GPU's memory. */
#pragma once

#include <stdbool.h>

/* Whether MPI says that it can send from and receive into it. One that cannot be asked cannot. */
bool messages_reach_gpu_memory(void);
