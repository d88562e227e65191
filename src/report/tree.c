#include "report/tree.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_TEXT = 2048 };

static bool is_printable(char byte) {
    return (unsigned char)byte >= ' ' && (unsigned char)byte <= '~';
}

static char *printable_copy(const char *text) {
    char *copy = memory_allocate(strlen(text) + 1, 1);
    for (size_t at = 0; text[at]; at++) copy[at] = (char)(is_printable(text[at]) ? text[at] : '?');
    return copy;
}

static Tree *add(Tree *parent, TreeKind kind, const char *key, const char *text) {
    Tree *node = memory_allocate(1, sizeof *node);
    *node = (Tree){.kind = kind, .key = printable_copy(key), .text = printable_copy(text)};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
        parent->last_child = node;
    }
    return node;
}

Tree *tree_create(const char *title) {
    return add(NULL, TREE_SECTION, title, "");
}

void tree_destroy(Tree *tree) {
    while (tree) {
        Tree *next = tree->next;
        tree_destroy(tree->first_child);
        memory_release(tree->key);
        memory_release(tree->text);
        memory_release(tree->verbatim);
        memory_release(tree);
        tree = next;
    }
}

Tree *tree_section(Tree *parent, const char *key) {
    return add(parent, TREE_SECTION, key, "");
}

Tree *tree_item(Tree *parent, const char *list) {
    return add(parent, TREE_ITEM, list, "");
}

void tree_text(Tree *parent, const char *key, const char *format, ...) {
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add(parent, TREE_TEXT, key, text);
}

static bool needs_code(const char *text) {
    static const char *const sought[] = {"PASSED",    "FAILED",        "VALID",
                                         "rating of", "Final Summary", "::"};
    for (size_t word = 0; word < sizeof sought / sizeof *sought; word++)
        if (strncmp(text, sought[word], strlen(sought[word])) == 0) return true;
    const bool looks_coded =
        text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
    return looks_coded || !is_printable(text[0]);
}

void tree_verbatim(Tree *parent, const char *key, const char *text) {
    const size_t size = strlen(text) + 1;
    char *coded = memory_allocate(size, strlen("%XX")), *end = coded;
    for (const char *at = text; *at; at++)
        end += sprintf(end, needs_code(at) ? "%%%02X" : "%c", (unsigned char)*at);
    add(parent, TREE_TEXT, key, coded)->verbatim = memcpy(memory_allocate(size, 1), text, size);
    memory_release(coded);
}

void tree_line(Tree *parent, const char *key, const char *text) {
    tree_verbatim(parent, key, text);
    parent->last_child->kind = TREE_LINE;
}

void tree_count(Tree *parent, const char *key, int64_t count) {
    tree_text(parent, key, "%" PRId64, count);
    parent->last_child->kind = TREE_COUNT;
    parent->last_child->count = count;
}

static void hold_number(Tree *node, double number) {
    node->kind = TREE_NUMBER;
    node->number = number;
}

void tree_number(Tree *parent, const char *key, double number) {
    tree_text(parent, key, "%g", number);
    hold_number(parent->last_child, number);
}

void tree_exact(Tree *parent, const char *key, double number) {
    tree_text(parent, key, "%.17g", number);
    hold_number(parent->last_child, number);
}

void tree_fixed(Tree *parent, const char *key, double number) {
    tree_text(parent, key, "%.5f", number);
    hold_number(parent->last_child, number);
}

static void write_children(const Tree *parent, const char *prefix, FILE *stream) {
    for (const Tree *node = parent->first_child; node; node = node->next) {
        char path[MAX_TEXT] = "";
        text_append(path, sizeof path, "%s", prefix);
        if (node->kind != TREE_ITEM) {
            fprintf(stream, "%s%s=%s\n", prefix, node->key, node->text);
            text_append(path, sizeof path, "%s::", node->key);
        }
        write_children(node, path, stream);
    }
}

void tree_write(const Tree *tree, FILE *stream) {
    if (tree->key[0]) fprintf(stream, "%s\n", tree->key);
    write_children(tree, "", stream);
}
