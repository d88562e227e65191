#include "report/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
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

typedef struct {
    char text[PATH_BYTES];
} Path;

/* Empty for "/" and ".", which have none. */
static Path parent_of(const char *path) {
    Path copy, parent = {""};
    snprintf(copy.text, sizeof copy.text, "%s", path);
    const char *name = dirname(copy.text);
    if (strcmp(name, path) != 0) snprintf(parent.text, sizeof parent.text, "%s", name);
    return parent;
}

/* 0, or the errno that stands in the way of writing in the folder, or of making it. */
static int obstacle_in(const char *folder) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s", folder);
    struct stat status;
    while (stat(path.text, &status) != 0) {
        if (errno != ENOENT || !path.text[0]) return errno;
        path = parent_of(path.text);
    }
    if (!S_ISDIR(status.st_mode)) return ENOTDIR;
    return access(path.text, W_OK | X_OK) == 0 ? 0 : errno;
}

bool files_check_folder(const char *folder, Refusal *refusal) {
    const int error = obstacle_in(folder);
    return error == 0 || refuse_folder(folder, error, refusal);
}

/* If this fails, so does the opening that follows, with the reason. */
static void make_folders(const char *folder) {
    Path path = {""};
    for (size_t end = 0; folder[end]; end++) {
        path.text[end] = folder[end];
        if (folder[end + 1] == '/' || !folder[end + 1]) mkdir(path.text, 0777);
    }
}

/* Keeps the first error. */
static bool succeeds(File *file, bool succeeded) {
    if (!succeeded && !file->error) file->error = errno ? errno : EIO;
    return succeeded;
}

/* Creates an empty file, whose path goes to `path`. Sets the descriptor, or else the error. */
static bool claim(File *file, const char *name, char path[PATH_BYTES]) {
    make_folders(file->folder);
    snprintf(path, PATH_BYTES, "%s/%s", file->folder, name);
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    file->error = 0;
    if (succeeds(file, file->descriptor >= 0)) return true;
    path[0] = '\0';
    return false;
}

static bool claim_by_time(File *file, const char *pattern) {
    for (;; file->time++) {
        char name[NAME_MAX];
        struct tm local;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(name, sizeof name, pattern, localtime_r(&file->time, &local));
#pragma GCC diagnostic pop
        if (claim(file, name, file->path) || file->error != EEXIST) return file->error == 0;
    }
}

static bool claim_by_number(File *file, const char *stem, char path[PATH_BYTES]) {
    for (int number = 1;; number++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "%s.%d", stem, number);
        if (claim(file, name, path) || file->error != EEXIST) return file->error == 0;
    }
}

/* A plain stream would remember that a write failed, but not why. */
static ssize_t write_bytes(void *cookie, const char *bytes, size_t count) {
    File *file = cookie;
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(file->descriptor, bytes + done, count - done);
        if (!succeeds(file, written > 0)) return 0;
        done += (size_t)written;
    }
    return (ssize_t)count;
}

static bool open_stream(File *file) {
    file->stream = fopencookie(file, "w", (cookie_io_functions_t){.write = write_bytes});
    return succeeds(file, file->stream != NULL);
}

bool file_create(File *file, const char *pattern) {
    return claim_by_time(file, pattern) && open_stream(file);
}

bool file_close(File *file) {
    if (file->stream) {
        fclose(file->stream);
        succeeds(file, close(file->descriptor) == 0);
        file->stream = NULL;
    }
    return file->error == 0;
}

static bool open_draft(File *file) {
    char stem[32];
    snprintf(stem, sizeof stem, ".xhpcg-%ld", (long)getpid());
    return claim_by_number(file, stem, file->draft) && open_stream(file);
}

/* Returns false. */
static bool drop_draft(File *file) {
    file_close(file);
    if (file->draft[0]) unlink(file->draft);
    file->draft[0] = '\0';
    return false;
}

bool file_reserve(File *file, size_t bytes) {
    if (!open_draft(file)) return drop_draft(file);
    const int error = posix_fallocate(file->descriptor, 0, (off_t)bytes);
    /* Any other error says only that this file system cannot set space aside. */
    if (error == ENOSPC || error == EDQUOT || error == EFBIG) file->error = error;
    return file->error == 0 || drop_draft(file);
}

static bool write_draft(File *file, Content content) {
    /* Someone may have cleared out the folder since the space was set aside. */
    if (file->draft[0] && access(file->draft, F_OK) != 0) drop_draft(file);
    if (!file->draft[0] && !open_draft(file)) return false;
    succeeds(file, content.write(content.source, file->stream));
    fflush(file->stream);
    succeeds(file, ftruncate(file->descriptor, lseek(file->descriptor, 0, SEEK_CUR)) == 0);
    succeeds(file, fsync(file->descriptor) == 0 || errno == EINVAL);
    return file_close(file);
}

static bool rename_draft(File *file, const char *path) {
    if (!succeeds(file, rename(file->draft, path) == 0)) return false;
    memmove(file->path, path, sizeof file->path);
    file->draft[0] = '\0';
    return true;
}

bool file_publish(File *file, const char *pattern, Content content) {
    if (!write_draft(file, content)) return drop_draft(file);
    if (file->path[0]) return rename_draft(file, file->path) || drop_draft(file);
    if (!claim_by_time(file, pattern)) return drop_draft(file);
    close(file->descriptor);
    if (rename_draft(file, file->path)) return true;
    file_remove(file);
    return false;
}

/* Leaves `earlier` without a name if there is nothing to move. */
static bool move_aside(const char *path, const char *name, File *earlier) {
    struct stat status;
    if (lstat(path, &status) != 0) return true;
    if (!claim_by_number(earlier, name, earlier->path)) return false;
    close(earlier->descriptor);
    if (succeeds(earlier, rename(path, earlier->path) == 0)) return true;
    file_remove(earlier);
    return false;
}

bool file_replace(File *file, const char *name, Content content, File *earlier) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", file->folder, name);
    if (!write_draft(file, content)) return drop_draft(file);
    if (!move_aside(path.text, name, earlier)) {
        file->error = earlier->error;
        return drop_draft(file);
    }
    if (rename_draft(file, path.text)) return true;
    if (earlier->path[0] && rename(earlier->path, path.text) == 0) earlier->path[0] = '\0';
    return drop_draft(file);
}

void file_remove(File *file) {
    drop_draft(file);
    if (file->path[0]) unlink(file->path);
    file->path[0] = '\0';
}

bool file_refuse(const File *file, Refusal *refusal) {
    return refuse_folder(file->folder, file->error, refusal);
}

bool file_complain(const File *file, const char *what) {
    Path folder;
    snprintf(folder.text, sizeof folder.text, "%s", file->folder);
    text_disarm(folder.text);
    say(stderr, "xhpcg: The %s in '%s' could not be written: %s.\n", what, folder.text,
        strerror(file->error));
    return false;
}

bool file_fall_back(const File *file, const char *what, Content content) {
    content.write(content.source, stdout);
    return file_complain(file, what);
}

bool files_flush_stdout(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    say(stderr, "xhpcg: The output could not be written: %s.\n", strerror(errno));
    return false;
}
