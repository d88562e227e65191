/* Turning the text of one option into its value. */
#include "config/options.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const answers[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};

/* The index of the choice that the first `length` bytes spell, blanks aside; -1 for none. */
static int find_choice(const char *const *choices, const char *text, size_t length) {
    for (; length > 0 && isblank((unsigned char)text[0]); length--) text++;
    while (length > 0 && isblank((unsigned char)text[length - 1])) length--;
    for (int i = 0; choices[i]; i++)
        if (strlen(choices[i]) == length && strncasecmp(choices[i], text, length) == 0) return i;
    return -1;
}

static bool parse_whole(const Option *option, const char *text, int *number) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10); /* Saturates, and so fails the range. */
    if (end == text || *end || value < option->least || value > option->most) return false;
    *number = (int)value;
    return true;
}

/* The sign is required, or 64 could be meant as gigabytes and 0.3 as a fraction. */
static bool parse_percent(const char *text, double *percent) {
    char *end = NULL;
    *percent = strtod(text, &end);
    return end == text + strspn(text, "0123456789.") && strcmp(end + strspn(end, " "), "%") == 0 &&
           *percent > 0 && *percent <= 100;
}

static bool parse_fraction(const char *text, double *fraction) {
    char *end = NULL;
    *fraction = strtod(text, &end);
    return end == text + strspn(text, "0123456789.eE+-") && !*end && *fraction > 0 && *fraction < 1;
}

/* K, M and G are powers of 1024, with or without B or iB. */
static bool parse_bytes(const Option *option, const char *text, int *bytes) {
    static const char *const units[] = {"",   "B",   "B", "K",  "KB",  "KiB", "M",
                                        "MB", "MiB", "G", "GB", "GiB", NULL};
    if (strcasecmp(text, "auto") == 0) return true;
    char *end = NULL;
    const double count = strtod(text, &end);
    const int unit = find_choice(units, end, strlen(end));
    const double value = ldexp(count, 10 * (unit / 3));
    if (end != text + strspn(text, "0123456789.") || unit < 0 || value < option->least ||
        value > option->most)
        return false;
    *bytes = (int)value;
    return true;
}

static bool parse_set(const Option *option, const char *text, int *members) {
    if (strcasecmp(text, "none") == 0) return true;
    do {
        const size_t length = strcspn(text, ",");
        const int member = find_choice(option->choices, text, length);
        if (member < 0) return false;
        *members |= 1 << member;
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool parse_per_level(const Option *option, const char *text, int *per_level) {
    const bool is_list = strchr(text, ',') != NULL;
    for (int level = 0; level < LEVELS; level++) {
        const size_t length = strcspn(text, ",");
        per_level[level] = find_choice(option->choices, text, length);
        if (per_level[level] < 0) return false;
        if (!is_list) continue;
        if (text[length] != (level < LEVELS - 1 ? ',' : '\0')) return false;
        text += length + 1;
    }
    return true;
}

static bool parse_value(const Option *option, const char *text, Setting *setting) {
    switch (option->kind) {
    case VALUE_FLAG:
        setting->number = find_choice(answers, text, strlen(text)) % 2;
        return setting->number >= 0;
    case VALUE_WHOLE:
        return parse_whole(option, text, &setting->number);
    case VALUE_PERCENT:
        return parse_percent(text, &setting->real);
    case VALUE_FRACTION:
        return parse_fraction(text, &setting->real);
    case VALUE_BYTES:
        return parse_bytes(option, text, &setting->number);
    case VALUE_CHOICE:
        setting->number = find_choice(option->choices, text, strlen(text));
        return setting->number >= 0;
    case VALUE_PER_LEVEL:
        return parse_per_level(option, text, setting->per_level);
    case VALUE_SET:
        return parse_set(option, text, &setting->number);
    case VALUE_TEXT:
        return strlen(text) >= (size_t)option->least && strlen(text) <= (size_t)option->most;
    }
    return false;
}

static void describe_values(const Option *option, char *text, size_t size) {
    switch (option->kind) {
    case VALUE_FLAG:
        snprintf(text, size, "yes or no");
        break;
    case VALUE_WHOLE:
        snprintf(text, size, "a whole number from %d to %d", option->least, option->most);
        break;
    case VALUE_PERCENT:
        snprintf(text, size, "a share above 0%% and up to 100%%, such as 25%%");
        break;
    case VALUE_FRACTION:
        snprintf(text, size, "a number above 0 and below 1, such as 2.5e-4");
        break;
    case VALUE_BYTES:
        snprintf(text, size, "auto or a size from %dK to %dM, such as 512K or 4M",
                 option->least >> 10, option->most >> 20);
        break;
    case VALUE_TEXT:
        snprintf(text, size, "%s of %d to %d bytes", option->least > 0 ? "a name" : "a text",
                 option->least, option->most);
        break;
    case VALUE_CHOICE:
        snprintf(text, size, "one of");
        break;
    case VALUE_PER_LEVEL:
        snprintf(text, size, "one or four of");
        break;
    case VALUE_SET:
        snprintf(text, size, "none, or any of");
        break;
    }
    for (int i = 0; option->choices && option->choices[i]; i++)
        text_append(text, size, "%s %s", i > 0 ? "," : "", option->choices[i]);
}

bool option_parse(OptionId id, const char *text, int line, Setting *setting, Refusal *refusal) {
    const Option *option = &option_table[id];
    *setting = (Setting){.given = true, .line = line, .text = text};
    if (parse_value(option, text, setting)) return true;
    char values[256];
    describe_values(option, values, sizeof values);
    return refuse(refusal, "%s%s takes %s, not \"%.60s\".", line > 0 ? "" : "--", option->name,
                  values, text);
}

bool refusal_at(const char *file, int line, Refusal *refusal) {
    const Refusal cause = *refusal;
    return line > 0 && refuse(refusal, "%.400s, line %d: %s", file, line, cause.text);
}
