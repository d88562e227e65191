/* The processor's name, as Linux gives it. */
#pragma once

typedef struct {
    char text[128]; /* One line; "unknown" if Linux gives none. */
} CpuModel;

/* `root` is "" on a real machine; tests name a folder that stands for /. */
CpuModel cpu_model(const char *root);
