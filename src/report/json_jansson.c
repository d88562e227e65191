#include "report/json.h"

#include <jansson.h>

bool json_is_available(void) {
    return true;
}

/* JSON has no NaN, which a failed run may hold. */
static json_t *number_or_null(double number) {
    return is_finite(number) ? json_real(number) : json_null();
}

static json_t *object_of(const Tree *parent);

static json_t *value_of(const Tree *node) {
    switch (node->kind) {
    case TREE_TEXT:
        return json_string(node->text);
    case TREE_COUNT:
        return json_integer(node->count);
    case TREE_NUMBER:
        return number_or_null(node->number);
    default:
        return object_of(node);
    }
}

static json_t *object_of(const Tree *parent) {
    json_t *object = json_object();
    for (const Tree *node = parent->first_child; node; node = node->next) {
        if (node->kind == TREE_ITEM) {
            if (!json_object_get(object, node->key))
                json_object_set_new(object, node->key, json_array());
            json_array_append_new(json_object_get(object, node->key), value_of(node));
        } else if (node->kind != TREE_SECTION || node->first_child) { /* Not a mere heading. */
            json_object_set_new(object, node->key, value_of(node));
        }
    }
    return object;
}

bool json_write(const Tree *report, const Result *result, FILE *stream) {
    json_t *sets = json_array();
    for (const Set *set = result->sets; set < result->sets + result->effort.sets; set++)
        json_array_append_new(sets,
                              json_pack("{s:f, s:o}", "seconds", set->seconds, "scaled_residual",
                                        number_or_null(set->scaled_residual)));
    json_t *document = json_pack("{s:s, s:o, s:o}", "title", report->key, "report",
                                 object_of(report), "sets", sets);
    const bool written = json_dumpf(document, stream, JSON_INDENT(2) | JSON_PRESERVE_ORDER) == 0 &&
                         fputc('\n', stream) != EOF;
    json_decref(document);
    return written;
}
