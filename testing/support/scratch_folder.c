#include "scratch_folder.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char home[PATH_MAX], folder[PATH_MAX];
} Scratch;

int scratch_enter(void **state) {
    Scratch *scratch = calloc(1, sizeof *scratch);
    *state = scratch;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch->folder, PATH_MAX, "%s/hpcg-test-XXXXXX", parent ? parent : "/tmp");
    if (!getcwd(scratch->home, PATH_MAX) || !mkdtemp(scratch->folder)) return -1;
    return chdir(scratch->folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    Scratch *scratch = *state;
    const int failed =
        chdir(scratch->home) || nftw(scratch->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(scratch);
    return -failed;
}

void scratch_write_bytes(const char *path, const void *bytes, size_t size) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    remove(path); /* Some file systems flush a file that is cut short and written again. */
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void scratch_write(const char *path, const char *text) {
    scratch_write_bytes(path, text, strlen(text));
}

void assert_holds(const char *text, const char *phrase) {
    if (!text || !strstr(text, phrase))
        fail_msg("\"%s\" is not in \"%s\"", phrase, text ? text : "(nothing)");
}
