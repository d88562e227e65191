#include "report/json.h"

#include "benchmark/trend.h"

#include <jansson.h>
#include <math.h>

bool json_is_available(void) {
    return true;
}

/* JSON has no NaN, which a failed run may hold. */
static json_t *number_or_null(double number) {
    return is_finite(number) ? json_real(number) : json_null();
}

/* Jansson takes only UTF-8. */
static json_t *string_of(const Tree *node) {
    json_t *verbatim = node->verbatim ? json_string(node->verbatim) : NULL;
    return verbatim ? verbatim : json_string(node->text);
}

static json_t *object_of(const Tree *parent);

static json_t *value_of(const Tree *node) {
    switch (node->kind) {
    case TREE_TEXT:
    case TREE_LINE:
        return string_of(node);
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
        if (node->kind == TREE_ITEM || node->kind == TREE_LINE) {
            if (!json_object_get(object, node->key))
                json_object_set_new(object, node->key, json_array());
            json_array_append_new(json_object_get(object, node->key), value_of(node));
        } else if (node->kind != TREE_SECTION || node->first_child) { /* Not a mere heading. */
            json_object_set_new(object, node->key, value_of(node));
        }
    }
    return object;
}

static json_t *array_of_sets(const Result *result) {
    const Trend trend = trend_of(result->sets, result->effort.sets);
    json_t *array = json_array();
    for (const Set *set = result->sets; set < result->sets + result->effort.sets; set++)
        json_array_append_new(
            array, json_pack("{s:f, s:o, s:f, s:b}", "seconds", set->seconds, "scaled_residual",
                             number_or_null(set->scaled_residual), "start", set->start, "outlier",
                             set->seconds > trend.outlier_seconds));
    return array;
}

/* Item i is the residual after i iterations. */
static json_t *array_of_residuals(const History *history) {
    json_t *array = json_array();
    if (history->iterations > 0) json_array_append_new(array, json_real(1.0));
    for (int iteration = 0; iteration < history->iterations; iteration++)
        json_array_append_new(array, number_or_null(history->residual[iteration]));
    return array;
}

static json_t *object_of_node(const Vitals *node, Cause cause) {
    double demand = 0.0;
    for (int period = 0; period < PERIODS; period++)
        demand = fmax(demand, node->period_demand[period]);
    const bool is_linked = node->link_rate > 0.0;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"host", json_string(node->host.text)},
        {"first_rank", json_integer(node->first_rank)},
        {"ranks", json_integer(node->ranks)},
        {"compute_seconds", number_or_null(node->compute_seconds)},
        {"halo_wait_seconds", number_or_null(node->halo_wait_seconds)},
        {"reduce_wait_seconds", number_or_null(node->reduce_wait_seconds)},
        {"compute_ns_per_row", number_or_null(1e9 * node->pace)},
        {"least_cpu_share", demand > 0.0 ? json_real(1.0 / demand) : json_null()},
        {"stream_gbytes_per_second", number_or_null(node->stream_rate / 1e9)},
        {"link_gbytes_per_second", is_linked ? number_or_null(node->link_rate / 1e9) : json_null()},
        {"link_latency_seconds", is_linked ? number_or_null(node->link_latency) : json_null()},
        {"suspect", cause ? json_string(CAUSE_NAMES[cause]) : json_null()},
    };
    json_t *object = json_object();
    for (size_t at = 0; at < sizeof members / sizeof *members; at++)
        json_object_set_new(object, members[at].key, members[at].value);
    return object;
}

static json_t *array_of_nodes(const Health *health) {
    json_t *array = json_array();
    for (int node = 0; node < health->nodes; node++)
        json_array_append_new(array,
                              object_of_node(&health->node[node], health->verdict[node].cause));
    return array;
}

bool json_write(const Tree *report, const Result *result, FILE *stream) {
    json_t *residuals =
        json_pack("{s:o, s:o}", "reference", array_of_residuals(&result->reference_solve),
                  "optimized", array_of_residuals(&result->fast_solve));
    json_t *document = json_pack("{s:s, s:o, s:o, s:o, s:o}", "title", report->key, "report",
                                 object_of(report), "sets", array_of_sets(result), "residuals",
                                 residuals, "nodes", array_of_nodes(&result->health));
    const bool written = json_dumpf(document, stream, JSON_INDENT(2) | JSON_PRESERVE_ORDER) == 0 &&
                         fputc('\n', stream) != EOF;
    json_decref(document);
    return written;
}
