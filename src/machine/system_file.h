/* The small text files under /proc and /sys. */
#pragma once

#include <stdbool.h>

/* Longer files are cut short. */
typedef struct {
    char text[8192];
} SystemFile;

/* Reads the file whose path the format gives. If that fails the text is empty. */
bool system_file_read(SystemFile *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* What follows `key` on the first line that starts with it, to the end of the file; or NULL. */
const char *system_file_after(const SystemFile *file, const char *key);

/* The number after `key` on the first line that starts with it; with "", the file's first number.
 * `otherwise` if there is none, as in a limit of "max". */
double system_file_number(const SystemFile *file, const char *key, double otherwise);
