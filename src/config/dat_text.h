/* An input file as numbered lines of text. */
#pragma once

#include "base/failure.h"

typedef struct {
    int number; /* From 1, as an editor counts. */
    char *text; /* Never empty. Has no # comment, and no blanks at either end. */
} Line;

typedef struct {
    const char *path;
    char *bytes;
    Line *line; /* Only those that hold more than blanks and a comment. */
    int count;
} DatText;

/* Never waits, whatever `path` is. Call dat_text_destroy() after a refusal too. */
bool dat_text_load(DatText *text, const char *path, Refusal *refusal);
void dat_text_destroy(DatText *text);

/* Cuts the blanks off both ends, in place. */
char *trimmed(char *text);
