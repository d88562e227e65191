/* Output files, none of which ever overwrites another. */
#pragma once

#include "base/failure.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>

/* The caller sets `folder`, and `time` for file_create(). */
typedef struct {
    const char *folder;
    time_t time;
    char path[PATH_MAX + NAME_MAX]; /* Empty until there is an attempt to create the file. */
    FILE *stream;
    int error; /* The errno of what went wrong, or 0. */
} File;

/* Whether the folder can be written, or else made in its parent. Changes nothing. */
bool files_check_folder(const char *folder, Refusal *refusal);

/* Opens a new file, and makes its folder if need be. The name is a strftime() pattern: while it is
 * taken, `time` moves on by a second, which keeps the form that other programs look for. */
bool file_create(File *file, const char *pattern);

/* Opens a new file of this name. One that was there becomes `earlier`: NAME.1, or NAME.2 and so
 * on. */
bool file_replace(File *file, const char *name, File *earlier);

/* Words the reason that a file could not be created, and returns false. */
bool file_refuse(const File *file, Refusal *refusal);

/* Says on stderr if the file was not created or not written whole, and returns false. */
bool file_close(File *file);

/* Writes and closes the file. If that fails, or it was not created, the content goes to stdout. */
bool file_fill(File *file, bool (*write)(const void *content, FILE *stream), const void *content);
