#include "report/files.h"

#include "base/text.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_folder(const char *folder, int error, Refusal *refusal) {
    refuse(refusal,
           "The output folder '%.800s' cannot be written: %s. Choose another with --output.",
           folder, strerror(error));
    text_disarm(refusal->text);
    return false;
}

/* 0, or the errno that stands in the way. */
static int obstacle_in(const char *folder) {
    struct stat status;
    if (stat(folder, &status) != 0) return errno;
    if (!S_ISDIR(status.st_mode)) return ENOTDIR;
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

bool files_check_folder(const char *folder, Refusal *refusal) {
    int error = obstacle_in(folder);
    if (error == ENOENT) {
        char copy[PATH_MAX] = "";
        text_append(copy, sizeof copy, "%s", folder);
        error = obstacle_in(dirname(copy));
    }
    return error == 0 || refuse_folder(folder, error, refusal);
}

static bool open_new(File *file, const char *name) {
    /* If this fails for any reason but that the folder exists, so does fopen(). */
    mkdir(file->folder, 0777);
    snprintf(file->path, sizeof file->path, "%s/%s", file->folder, name);
    file->stream = fopen(file->path, "wx");
    file->error = file->stream ? 0 : errno;
    return file->stream != NULL;
}

bool file_create(File *file, const char *pattern) {
    for (;; file->time++) {
        char name[NAME_MAX];
        struct tm local;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(name, sizeof name, pattern, localtime_r(&file->time, &local));
#pragma GCC diagnostic pop
        if (open_new(file, name) || file->error != EEXIST) return file->error == 0;
    }
}

/* Claims a free name by creating it, then moves the file there. */
static bool move_aside(const File *file, const char *name, File *earlier) {
    for (int number = 1; number == 1 || earlier->error == EEXIST; number++) {
        char numbered[NAME_MAX];
        snprintf(numbered, sizeof numbered, "%s.%d", name, number);
        open_new(earlier, numbered);
    }
    if (earlier->error) return false;
    fclose(earlier->stream);
    earlier->stream = NULL;
    if (rename(file->path, earlier->path) == 0) return true;
    earlier->error = errno;
    unlink(earlier->path);
    return false;
}

bool file_replace(File *file, const char *name, File *earlier) {
    if (open_new(file, name)) return true;
    return file->error == EEXIST && move_aside(file, name, earlier) && open_new(file, name);
}

bool file_refuse(const File *file, Refusal *refusal) {
    return refuse_folder(file->folder, file->error, refusal);
}

bool file_close(File *file) {
    if (file->stream) {
        const bool had_error = ferror(file->stream);
        if (fclose(file->stream) != 0) file->error = errno;
        if (had_error && !file->error) file->error = EIO;
        file->stream = NULL;
    }
    if (!file->error) return true;
    File shown = *file;
    text_disarm(shown.path);
    say(stderr, "xhpcg: '%s' could not be written: %s.\n", shown.path, strerror(file->error));
    return false;
}

bool file_fill(File *file, bool (*write)(const void *content, FILE *stream), const void *content) {
    const bool created = file->stream != NULL;
    if (created && !write(content, file->stream)) file->error = errno ? errno : EIO;
    if (file_close(file)) return true;
    /* Part of a report could pass for the whole. */
    if (created) unlink(file->path);
    write(content, stdout);
    return false;
}
