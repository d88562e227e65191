#pragma once

int has_mpi(void);
int has_openmp(void);
int has_hwloc(void);
int has_jansson(void);
int has_cuda(void);
