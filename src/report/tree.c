#include "report/tree.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_TEXT = 2048 };

static char *printable_copy(const char *text) {
    char *copy = memory_allocate(strlen(text) + 1, 1);
    for (size_t at = 0; text[at]; at++) {
        const unsigned char byte = (unsigned char)text[at];
        copy[at] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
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

void tree_count(Tree *parent, const char *key, int64_t count) {
    tree_text(parent, key, "%" PRId64, count);
    parent->last_child->kind = TREE_COUNT;
    parent->last_child->count = count;
}

void tree_number(Tree *parent, const char *key, double number) {
    tree_text(parent, key, "%g", number);
    parent->last_child->kind = TREE_NUMBER;
    parent->last_child->number = number;
}

void tree_fixed(Tree *parent, const char *key, double number) {
    tree_text(parent, key, "%.5f", number);
    parent->last_child->kind = TREE_NUMBER;
    parent->last_child->number = number;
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
