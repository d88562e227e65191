#include "config/dat_file.h"

#include "config/hints.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BOX_LINE = 3 }; /* Where the reference code looks for the box. */

/* A line of whole numbers, which set consecutive options. */
typedef struct {
    OptionId first;
    int count;
    const char *what, *example;
} NumberLine;

static const NumberLine BOX = {OPTION_NX, 3, "the box as three whole numbers", "104 104 104"};
static const NumberLine SECONDS = {OPTION_RT, 1, "the seconds as one whole number", "1800"};
static const NumberLine GRID = {OPTION_NPX, 3, "the process grid as three whole numbers", "2 2 1"};

static bool starts_number(const char *text) {
    return isdigit((unsigned char)text[strspn(text, "+-.")]);
}

/* Skips blanks and one comma or x, if another number follows them. */
static const char *skip_separator(const char *text) {
    const char *next = text + strspn(text, " \t");
    if (*next && strchr(",xX", *next)) next++;
    next += strspn(next, " \t");
    return starts_number(next) ? next : text;
}

/* Whether what follows a line's last number is a comment. In 104.5, 1e3 and 30min it is not, and
 * neither is one more number. */
static bool is_comment(const char *text) {
    return !isalpha((unsigned char)text[0]) && skip_separator(text) == text &&
           strcspn(text, "0123456789") >= strcspn(text, " \t");
}

/* Changes no setting unless the whole line fits. `settings` may be NULL. */
static bool scan_numbers(const Line *line, const NumberLine *form, Settings *settings) {
    Setting found[3];
    const char *at = line->text;
    for (int i = 0; i < form->count; i++) {
        if (i > 0) at = skip_separator(at);
        if (!isdigit((unsigned char)*at)) return false;
        char *end = NULL;
        const long long value = strtoll(at, &end, 10);
        if (value > INT_MAX) return false;
        found[i] = (Setting){.given = true, .line = line->number, .number = (int)value};
        at = end;
    }
    if (!is_comment(at)) return false;
    if (settings) memcpy(&settings->of[form->first], found, (size_t)form->count * sizeof *found);
    return true;
}

static bool read_numbers(Settings *settings, const DatText *text, int index, const NumberLine *form,
                         Refusal *refusal) {
    if (index >= text->count) {
        refuse(refusal, "Expected %s, such as \"%s\", but the file ends.", form->what,
               form->example);
        return refusal_at(text->path, index > 0 ? text->line[index - 1].number + 1 : 1, refusal);
    }
    const Line *line = &text->line[index];
    if (scan_numbers(line, form, settings)) return true;
    refuse(refusal, "Expected %s, such as \"%s\", but found \"%.60s\".", form->what, form->example,
           line->text);
    return refusal_at(text->path, line->number, refusal);
}

/* In a file that has no box followed by seconds, the line that was most likely meant as the box. */
static int guess_box(const DatText *text) {
    int past_titles = 0;
    while (past_titles < text->count && text->line[past_titles].number < BOX_LINE) past_titles++;
    for (int i = 0; i < text->count; i++) {
        const char *words = text->line[i].text;
        const bool may_be_title = i < past_titles && words[strspn(words, "0123456789+-.,xX \t")];
        if (scan_numbers(&text->line[i], &BOX, NULL)) return i;
        if (may_be_title || !starts_number(words)) continue;
        const bool follows_box =
            i > past_titles || (i > 0 && starts_number(text->line[i - 1].text));
        return follows_box && scan_numbers(&text->line[i], &SECONDS, NULL) ? i - 1 : i;
    }
    return past_titles;
}

static int find_box(const DatText *text) {
    int first = -1;
    for (int i = 0; i + 1 < text->count; i++) {
        if (!scan_numbers(&text->line[i], &BOX, NULL) ||
            !scan_numbers(&text->line[i + 1], &SECONDS, NULL))
            continue;
        if (text->line[i].number == BOX_LINE) return i;
        if (first < 0) first = i;
    }
    return first >= 0 ? first : guess_box(text);
}

/* Rewrites a key as the option's name is spelled. */
static const char *normal_key(char *key) {
    for (char *at = key; *at; at++) *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    key = trimmed(key);
    return key + strspn(key, "-");
}

static const char *unquoted(char *value) {
    const size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0]) return value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool read_setting(Settings *settings, const Line *line, Refusal *refusal) {
    char *equals = strchr(line->text, '=');
    if (!equals)
        return refuse(refusal, "Expected key = value, but found \"%.60s\". Start a comment with #.",
                      line->text);
    *equals = '\0';
    const char *key = normal_key(line->text);
    const OptionId id = option_named(key, strlen(key));
    if (id == OPTIONS)
        return refuse(refusal, "Unknown key \"%.60s\". %s", key,
                      hint_for_unknown(key, strlen(key), "").text);
    if (option_table[id].command_line_only)
        return refuse(refusal, "--%s works only on the command line.", key);
    if (settings->of[id].given)
        return refuse(refusal, "%s is already set on line %d.", key, settings->of[id].line);
    return option_parse(id, unquoted(trimmed(equals + 1)), line->number, &settings->of[id],
                        refusal);
}

/* Past the two usual titles, a sound setting above the box is a slip rather than a title. */
static bool check_titles(const DatText *text, int box, Refusal *refusal) {
    for (int i = 0; i < box; i++) {
        const Line *line = &text->line[i];
        Settings unused = {0};
        if (line->number < BOX_LINE || !read_setting(&unused, line, refusal)) continue;
        refuse(refusal, "This setting would be taken for a title. Move it below the seconds.");
        return refusal_at(text->path, line->number, refusal);
    }
    return true;
}

bool dat_file_read(Settings *settings, DatText *text, Refusal *refusal) {
    const int box = find_box(text);
    if (!read_numbers(settings, text, box, &BOX, refusal) ||
        !read_numbers(settings, text, box + 1, &SECONDS, refusal) ||
        !check_titles(text, box, refusal))
        return false;
    int next = box + 2;
    if (next < text->count && starts_number(text->line[next].text) &&
        !read_numbers(settings, text, next++, &GRID, refusal))
        return false;
    for (; next < text->count; next++)
        if (!read_setting(settings, &text->line[next], refusal))
            return refusal_at(text->path, text->line[next].number, refusal);
    return true;
}
