/* What this program was built from, and how. make/build_info.mk writes the definition. */
#pragma once

/* Each field is one line. The compilers and flags are a site's text, and may hold anything else. */
typedef struct {
    const char
        *revision; /* the commit's hash, then "-modified" if the sources differ; or "unknown" */
    const char *compiler;      /* the command, and the version that it reports */
    const char *flags;         /* without warnings, and without each instruction set's own */
    const char *features;      /* "MPI=yes OPENMP=yes HWLOC=yes JANSSON=no CUDA=no" */
    const char *cuda_compiler; /* nvcc's command line and version; empty without CUDA */
} BuildInfo;

extern const BuildInfo BUILD_INFO;
