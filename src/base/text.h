/* Small helpers for wording things. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* Prints and flushes, so that a batch log is never behind. A NULL stream is silent. */
void say(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds to a string, as far as there is room. */
void text_append(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Turns control characters into '?', so that foreign text cannot start a line of its own. */
void text_disarm(char *text);

/* Returned by value, for use within one expression. */
typedef struct {
    char text[32];
} Words;

Words words_for_seconds(double seconds); /* "0.42 s", "12 min 5 s" */
Words words_for_bytes(double bytes);     /* "512 MB", "1.07 GB" */
Words words_for_size(int64_t bytes);     /* "512K", "4M": exact, as an option takes it */
Words words_for_count(int64_t count);    /* "1,124,864" */
Words words_for_utc(double seconds);     /* "2027-01-02T11:46:06.123Z", from clock_utc() */

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}
