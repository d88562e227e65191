#include <swift_hpcg.h>

int main(void) {
    int is_started = 1;
    MPI_Initialized(&is_started);
    return is_started || !swift_hpcg_has_threads();
}
