/* A report as an ordered tree of keys, and its text form: a line "Section::Key=value" for each. */
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef enum { TREE_SECTION, TREE_ITEM, TREE_TEXT, TREE_LINE, TREE_COUNT, TREE_NUMBER } TreeKind;

typedef struct Tree Tree;
struct Tree {
    TreeKind kind;
    char *key;
    char *text;     /* The value as the text form has it, in printable ASCII. */
    char *verbatim; /* As it was given to tree_verbatim(), or NULL. */
    int64_t count;
    double number;
    Tree *first_child, *last_child, *next;
};

/* The title, unless it is empty, is the first line. */
Tree *tree_create(const char *title);
void tree_destroy(Tree *tree);

Tree *tree_section(Tree *parent, const char *key);
/* One more item of a list. As text, its keys stand directly under the parent, and so repeat. */
Tree *tree_item(Tree *parent, const char *list);

/* Any byte outside printable ASCII becomes '?'. */
void tree_text(Tree *parent, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Text from outside the program. The text form has %XX for any byte outside printable ASCII, and
 * for the first letter of anything that scripts search a report for. */
void tree_verbatim(Tree *parent, const char *key, const char *text);
/* The same for a key that may repeat, and is therefore an array in JSON. */
void tree_line(Tree *parent, const char *key, const char *text);
void tree_count(Tree *parent, const char *key, int64_t count);
/* Six significant digits, as the reference prints. */
void tree_number(Tree *parent, const char *key, double number);
/* With every digit that it takes to read the same number back. */
void tree_exact(Tree *parent, const char *key, double number);
/* Always with a decimal point, and never with an exponent. */
void tree_fixed(Tree *parent, const char *key, double number);

void tree_write(const Tree *tree, FILE *stream);
