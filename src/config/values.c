/* Turning the text of one option into its value. */
#include "config/options.h"

#include <ctype.h>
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
        return parse_percent(text, &setting->percent);
    case VALUE_CHOICE:
        setting->number = find_choice(option->choices, text, strlen(text));
        return setting->number >= 0;
    case VALUE_PER_LEVEL:
        return parse_per_level(option, text, setting->per_level);
    case VALUE_TEXT:
        return text[0] && strlen(text) <= (size_t)option->most;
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
        snprintf(text, size, "a share above 0%% and up to 100%%, such as 30%%");
        break;
    case VALUE_TEXT:
        snprintf(text, size, "a name of 1 to %d bytes", option->most);
        break;
    case VALUE_CHOICE:
    case VALUE_PER_LEVEL:
        snprintf(text, size, "%s", option->kind == VALUE_CHOICE ? "one of" : "one or four of");
        for (int i = 0; option->choices[i]; i++)
            snprintf(text + strlen(text), size - strlen(text), "%s %s", i > 0 ? "," : "",
                     option->choices[i]);
        break;
    }
}

bool option_parse(OptionId id, const char *text, int line, Setting *setting, Refusal *refusal) {
    const Option *option = &option_table[id];
    *setting = (Setting){.given = true, .line = line, .text = text};
    if (parse_value(option, text, setting)) return true;
    char values[128];
    describe_values(option, values, sizeof values);
    return refuse(refusal, "%s%s takes %s, not \"%.60s\".", line > 0 ? "" : "--", option->name,
                  values, text);
}

bool refusal_at(const char *file, int line, Refusal *refusal) {
    const Refusal cause = *refusal;
    return line > 0 && refuse(refusal, "%.400s, line %d: %s", file, line, cause.text);
}
