/* Output files. None ever overwrites another's, and none but the log is ever seen half written. */
#pragma once

#include "base/failure.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>

enum { PATH_BYTES = PATH_MAX + NAME_MAX };

/* The caller sets `folder`, which is made when needed, and `time`. It must not move an open file.
 */
typedef struct {
    const char *folder;
    time_t time;
    char path[PATH_BYTES];  /* Empty until the file has a name. */
    char draft[PATH_BYTES]; /* The hidden file that will take that name, if there is one. */
    FILE *stream;
    int descriptor;
    int error; /* The errno of what went wrong, or 0. */
} File;

typedef struct {
    /* Returns false, with errno set, if it fails in a way that the stream does not show. */
    bool (*write)(const void *source, FILE *stream);
    const void *source;
} Content;

/* Whether the folder can be written, or else made. Changes nothing. */
bool files_check_folder(const char *folder, Refusal *refusal);

/* Opens a new file, to be written as a run goes. The name is a strftime() pattern: while it is
 * taken, `time` moves on by a second, which keeps the form that other programs look for. */
bool file_create(File *file, const char *pattern);
bool file_close(File *file);

/* Sets space aside. The next content goes into it, and frees the rest for other files. */
bool file_reserve(File *file, size_t bytes);

/* Puts the content on disk, whole or not at all. The first time it takes a name as file_create()
 * does, and later it replaces what it put there. */
bool file_publish(File *file, const char *pattern, Content content);

/* Likewise, under this very name. A file that was there becomes `earlier`: NAME.1, or NAME.2 and so
 * on. After a failure it has its own name still. */
bool file_replace(File *file, const char *name, Content content, File *earlier);

/* Removes the file, and any space that was set aside. */
void file_remove(File *file);

/* Word what went wrong, as a refusal or on stderr. They return false. */
bool file_refuse(const File *file, Refusal *refusal);
bool file_complain(const File *file, const char *what);
/* Complains, and puts the content on stdout instead. */
bool file_fall_back(const File *file, const char *what, Content content);

/* Flushes stdout. Says on stderr if any of it was lost, and returns false. */
bool files_flush_stdout(void);
