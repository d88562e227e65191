#include "machine/system_file.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool system_file_read(SystemFile *file, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    size_t size = 0;
    FILE *stream = fopen(path, "r");
    if (stream) {
        size = fread(file->text, 1, sizeof file->text - 1, stream);
        fclose(stream);
    }
    file->text[size] = '\0';
    return size > 0;
}

const char *system_file_after(const SystemFile *file, const char *key) {
    const size_t length = strlen(key);
    const char *line = file->text;
    while (strncmp(line, key, length) != 0) {
        line = strchr(line, '\n');
        if (!line) return NULL;
        line++;
    }
    return line + length;
}

double system_file_number(const SystemFile *file, const char *key, double otherwise) {
    const char *text = system_file_after(file, key);
    if (!text) return otherwise;
    char *end = NULL;
    const double number = strtod(text, &end);
    return end > text ? number : otherwise;
}
