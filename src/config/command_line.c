#include "config/command_line.h"

#include "base/text.h"
#include "config/hints.h"

#include <ctype.h>
#include <getopt.h>
#include <string.h>

enum {
    BARE_WORD = 1,   /* What getopt_long() returns for a word that is no option. */
    FIRST_CODE = 256 /* A long option returns this plus its id, clear of every letter. */
};

typedef struct {
    struct option names[OPTIONS + 1];
    char letters[2 * OPTIONS + 3];
} Syntax;

/* The words that are no options: NX NY NZ SECONDS, and a file. */
typedef struct {
    Settings settings;
    int numbers;
} BareWords;

static Syntax syntax_of_table(void) {
    /* "-" keeps argv in order, and ":" keeps getopt_long() from printing. */
    Syntax syntax = {.letters = "-:"};
    char *letter = syntax.letters + strlen(syntax.letters);
    for (OptionId id = 0; id < OPTIONS; id++) {
        const Option *option = &option_table[id];
        const int argument = option->kind == VALUE_FLAG ? no_argument : required_argument;
        syntax.names[id] = (struct option){option->name, argument, NULL, FIRST_CODE + (int)id};
        if (!option->letter) continue;
        *letter++ = option->letter;
        if (argument == required_argument) *letter++ = ':';
    }
    return syntax;
}

/* The option that a word names, or OPTIONS. Stricter than getopt_long(), which would take any
 * abbreviation, and -nx=16 for -n with the value "x=16". */
static OptionId option_in(const char *word) {
    if (word[1] == '-') return option_named(word + 2, strcspn(word + 2, "="));
    if (isalpha((unsigned char)word[2])) return OPTIONS;
    OptionId id = 0;
    while (id < OPTIONS && option_table[id].letter != word[1]) id++;
    return id;
}

static bool read_option(Settings *settings, int code, const char *word, Refusal *refusal) {
    const OptionId id = option_in(word);
    if (isdigit((unsigned char)word[1]))
        return refuse(refusal, "%.60s is negative, which no size or time can be.", word);
    if (id == OPTIONS) {
        const char *name = word + strspn(word, "-");
        return refuse(refusal, "Unknown option %.60s. %s", word,
                      hint_for_unknown(name, strcspn(name, "="), "--").text);
    }
    const Option *option = &option_table[id];
    if (option->kind == VALUE_FLAG)
        return code == '?' ? refuse(refusal, "--%s takes no value.", option->name)
                           : option_parse(id, "yes", 0, &settings->of[id], refusal);
    if (code == ':' || (!strchr(word, '=') && strncmp(optarg, "--", 2) == 0))
        return refuse(refusal, "--%s needs a value, as in --%s=%s.", option->name, option->name,
                      option->placeholder);
    return option_parse(id, optarg, 0, &settings->of[id], refusal);
}

/* A mistyped number, such as 104.5, is reported as that and not as a missing file. */
static bool is_meant_as_number(const char *word) {
    return strpbrk(word, "0123456789") && !word[strspn(word, "0123456789+-.,")];
}

static bool read_bare_word(BareWords *bare, const char *word, Refusal *refusal) {
    OptionId id = OPTION_DAT;
    if (is_meant_as_number(word)) {
        id = OPTION_NX + bare->numbers++;
        if (id > OPTION_RT)
            return refuse(refusal, "%.60s is a fifth number, after NX NY NZ SECONDS.", word);
    } else if (bare->settings.of[id].given) {
        return refuse(refusal,
                      "\"%.200s\" and \"%.200s\" are neither options nor numbers, and only one "
                      "can be the input file.",
                      bare->settings.of[id].text, word);
    }
    return option_parse(id, word, 0, &bare->settings.of[id], refusal);
}

static bool add_bare_words(Settings *settings, const BareWords *bare, Refusal *refusal) {
    for (OptionId id = 0; id < OPTIONS; id++) {
        const Setting *word = &bare->settings.of[id];
        Setting *named = &settings->of[id];
        if (!word->given) continue;
        if (named->given && strcmp(named->text, word->text) != 0)
            return refuse(refusal, "--%s=%.200s disagrees with the bare \"%.200s\". Give only one.",
                          option_table[id].name, named->text, word->text);
        *named = *word;
    }
    return true;
}

bool command_line_read(Settings *settings, int argc, char **argv, Refusal *refusal) {
    const Syntax syntax = syntax_of_table();
    BareWords bare = {0};
    optind = 0; /* Makes getopt_long() forget any earlier call. */
    int next = 1;
    while (next < argc) {
        const char *word = argv[next];
        const int code = getopt_long(argc, argv, syntax.letters, syntax.names, NULL);
        next = optind;
        if (code == -1) break;
        if (!(code == BARE_WORD ? read_bare_word(&bare, word, refusal)
                                : read_option(settings, code, word, refusal)))
            return false;
    }
    for (; next < argc; next++) /* What follows "--". */
        if (!read_bare_word(&bare, argv[next], refusal)) return false;
    return add_bare_words(settings, &bare, refusal);
}

static void append_quoted(char *text, size_t size, const char *word) {
    bool is_plain = word[0];
    for (const char *at = word; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
    const char *quote = is_plain ? "" : "'";
    text_append(text, size, "%s", quote);
    for (const char *at = word; *at; at++)
        text_append(text, size, *at == '\'' ? "'\\%c'" : "%c", *at);
    text_append(text, size, "%s", quote);
}

void command_line_join(char *text, size_t size, int argc, char *const *argv) {
    text[0] = '\0';
    for (int i = 0; i < argc; i++) {
        if (i > 0) text_append(text, size, " ");
        append_quoted(text, size, argv[i]);
    }
    if (strlen(text) < size - 1) return;
    char *cut = text + size - sizeof "...";
    while (cut > text && (*cut & 0xC0) == 0x80) cut--; /* Not inside a UTF-8 character. */
    memcpy(cut, "...", sizeof "...");
}
