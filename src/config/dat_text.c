#include "config/dat_text.h"

#include "base/memory.h"
#include "config/options.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1000 * 1000 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char NO_BREAK_SPACE[] = "\xC2\xA0"; /* Comes with text pasted from a web page. */

static bool refuse_unreadable(const char *path, int error, Refusal *refusal) {
    return refuse(refusal, "Cannot read the input file %.400s: %s.", path, strerror(error));
}

static bool read_bytes(DatText *text, size_t *size, Refusal *refusal) {
    struct stat status;
    if (stat(text->path, &status) != 0) return refuse_unreadable(text->path, errno, refusal);
    if (!S_ISREG(status.st_mode))
        return refuse(refusal, "The input file %.400s is %s, not a regular file.", text->path,
                      S_ISDIR(status.st_mode) ? "a directory" : "a pipe or a device");
    if (status.st_size > MOST_BYTES)
        return refuse(refusal, "The input file %.400s is over 1 MB; an hpcg.dat has a few lines.",
                      text->path);
    text->bytes = memory_allocate((size_t)status.st_size + 1, 1);
    FILE *stream = fopen(text->path, "rb");
    if (!stream) return refuse_unreadable(text->path, errno, refusal);
    *size = fread(text->bytes, 1, (size_t)status.st_size, stream);
    const int error = ferror(stream) ? errno : 0;
    fclose(stream);
    return error == 0 || refuse_unreadable(text->path, error, refusal);
}

char *trimmed(char *text) {
    while (isspace((unsigned char)*text)) text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
    text[length] = '\0';
    return text;
}

/* The line's # or else its end. A # in a quoted value, as in label = "rack #3", is text. */
static char *comment_in(char *line) {
    char *value = line + strcspn(line, "=#");
    if (*value != '=') return value;
    value += 1 + strspn(value + 1, " \t");
    char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    return strchrnul(closing ? closing : value, '#');
}

bool dat_text_load(DatText *text, const char *path, Refusal *refusal) {
    *text = (DatText){.path = path};
    size_t size = 0;
    if (!read_bytes(text, &size, refusal)) return false;
    /* A line that is kept has a character and, unless it is the last, a line end. */
    text->line = memory_allocate(size / 2 + 1, sizeof *text->line);
    char *start = text->bytes;
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    for (int number = 1; start < text->bytes + size; number++) {
        char *end = start + strcspn(start, "\r\n");
        if (!*end && end < text->bytes + size) {
            refuse(refusal,
                   "A zero byte shows that this is UTF-16, or not text. Save it as UTF-8.");
            return refusal_at(path, number, refusal);
        }
        char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : 1);
        *end = '\0';
        *comment_in(start) = '\0';
        for (char *at = start; (at = strstr(at, NO_BREAK_SPACE));) at[0] = at[1] = ' ';
        const Line line = {number, trimmed(start)};
        if (line.text[0]) text->line[text->count++] = line;
        start = next;
    }
    return true;
}

void dat_text_destroy(DatText *text) {
    memory_release(text->line);
    memory_release(text->bytes);
}
