#pragma once

#include <mpi.h>

int swift_hpcg_has_threads(void);
