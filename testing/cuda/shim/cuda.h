/* The driver's types, for the functions that cuda/ reaches through the runtime. */
#pragma once

enum CUresult { CUDA_SUCCESS };
typedef int CUdevice;
struct CUuuid {
    char bytes[16];
};
