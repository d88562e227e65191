#include "config/dat_file.h"

#include "config/hints.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BOX_LINE = 3 }; /* Where the reference code looks for the box. */

/* Whole numbers that set consecutive options. As in the reference code, they may span lines. */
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

/* Reads the numbers from line `first` on, and returns the line after them; or 0, and changes no
 * setting. `settings` may be NULL. */
static int scan_numbers(const DatText *text, int first, const NumberLine *form,
                        Settings *settings) {
    Setting found[3];
    int next = first;
    const char *at = "";
    for (int i = 0; i < form->count; i++) {
        if (is_comment(at) && next == text->count) return 0;
        at = is_comment(at) ? text->line[next++].text : skip_separator(at);
        if (!isdigit((unsigned char)*at)) return 0;
        char *end = NULL;
        const long long value = strtoll(at, &end, 10);
        if (value > INT_MAX) return 0;
        found[i] =
            (Setting){.given = true, .line = text->line[next - 1].number, .number = (int)value};
        at = end;
    }
    if (!is_comment(at)) return 0;
    if (settings) memcpy(&settings->of[form->first], found, (size_t)form->count * sizeof *found);
    return next;
}

static bool refuse_numbers(const DatText *text, int at, const NumberLine *form, Refusal *refusal) {
    if (at >= text->count) {
        refuse(refusal, "Expected %s, such as \"%s\", but the file ends.", form->what,
               form->example);
        return refusal_at(text->path, at > 0 ? text->line[at - 1].number + 1 : 1, refusal);
    }
    refuse(refusal, "Expected %s, such as \"%s\", but found \"%.60s\".", form->what, form->example,
           text->line[at].text);
    return refusal_at(text->path, text->line[at].number, refusal);
}

static bool is_whole_line(const DatText *text, int at, const NumberLine *form) {
    return scan_numbers(text, at, form, NULL) == at + 1;
}

/* In a file that has no box followed by seconds, the line that was most likely meant as the box. */
static int guess_box(const DatText *text) {
    int past_titles = 0;
    while (past_titles < text->count && text->line[past_titles].number < BOX_LINE) past_titles++;
    for (int i = 0; i < text->count; i++) {
        const char *words = text->line[i].text;
        const bool may_be_title = i < past_titles && words[strspn(words, "0123456789+-.,xX \t")];
        if (is_whole_line(text, i, &BOX)) return i;
        if (may_be_title || !starts_number(words)) continue;
        if (scan_numbers(text, i, &BOX, NULL) == i + BOX.count) return i;
        const bool follows_box =
            i > past_titles || (i > 0 && starts_number(text->line[i - 1].text));
        return follows_box && is_whole_line(text, i, &SECONDS) ? i - 1 : i;
    }
    return past_titles;
}

/* -1 if no box is followed by seconds. */
static int find_box(const DatText *text) {
    int first = -1;
    for (int i = 0; i < text->count; i++) {
        const int seconds = scan_numbers(text, i, &BOX, NULL);
        if (seconds == 0 || !is_whole_line(text, seconds, &SECONDS)) continue;
        if (text->line[i].number == BOX_LINE) return i;
        if (first < 0) first = i;
    }
    return first;
}

static bool refuse_box(const DatText *text, Refusal *refusal) {
    const int box = guess_box(text), seconds = scan_numbers(text, box, &BOX, NULL);
    /* In "104 104" and then "60", a side is missing, and not the seconds. */
    const bool is_box = seconds == box + 1 || seconds == box + BOX.count;
    return is_box ? refuse_numbers(text, seconds, &SECONDS, refusal)
                  : refuse_numbers(text, box, &BOX, refusal);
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
    if (box < 0) return refuse_box(text, refusal);
    if (!check_titles(text, box, refusal)) return false;
    int next = scan_numbers(text, scan_numbers(text, box, &BOX, settings), &SECONDS, settings);
    if (next < text->count && starts_number(text->line[next].text)) {
        const int grid = next;
        next = scan_numbers(text, grid, &GRID, settings);
        if (next == 0) return refuse_numbers(text, grid, &GRID, refusal);
    }
    for (; next < text->count; next++)
        if (!read_setting(settings, &text->line[next], refusal))
            return refusal_at(text->path, text->line[next].number, refusal);
    return true;
}
