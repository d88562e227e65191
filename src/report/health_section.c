#include "report/health_section.h"

#include "base/text.h"
#include "benchmark/trend.h"

#include <math.h>

typedef struct {
    char text[256];
} Sentence;

static Sentence evidence_against(const Health *health, int suspect, double timed_seconds) {
    const Vitals *node = &health->node[suspect], *typical = &health->typical;
    const Verdict *verdict = &health->verdict[suspect];
    Sentence evidence = {""};
    char *text = evidence.text;
    const size_t size = sizeof evidence.text;
    if (verdict->cause == CAUSE_NETWORK) {
        text_append(text, size, "its best link carries %s/s, against %s/s on the typical node",
                    words_for_bytes(node->link_rate).text,
                    words_for_bytes(typical->link_rate).text);
        return evidence;
    }
    if (verdict->cause == CAUSE_MEMORY)
        text_append(text, size, "it streams %s/s a rank, against %s/s, and ",
                    words_for_bytes(node->stream_rate).text,
                    words_for_bytes(typical->stream_rate).text);
    if (verdict->is_starved)
        text_append(text, size,
                    "it gets a CPU for %.0f%% of the time that it needs one, against %.0f%% on the "
                    "typical node",
                    100.0 / node->period_demand[verdict->worst_period],
                    100.0 / typical->period_demand[verdict->worst_period]);
    else
        text_append(text, size, "it works %s%.2f times as long as the typical node",
                    verdict->is_throughout ? "" : "up to ", verdict->slowdown);
    if (!verdict->is_throughout)
        text_append(text, size, ", between %s and %s into the sets",
                    words_for_seconds(timed_seconds * verdict->first_period / PERIODS).text,
                    words_for_seconds(timed_seconds * (verdict->last_period + 1) / PERIODS).text);
    return evidence;
}

static Sentence sentence_for_trend(const Trend *trend, int64_t sets) {
    if (!trend->is_known) return (Sentence){"too few sets to tell"};
    if (!trend->has_drifted && trend->outliers == 0) return (Sentence){"steady"};
    Sentence speed = {""};
    if (trend->has_drifted)
        text_append(speed.text, sizeof speed.text,
                    "drifted: the last third's sets took %.0f%% %s than the first third's%s",
                    100.0 * fabs(trend->drift), trend->drift > 0.0 ? "longer" : "less",
                    trend->outliers > 0 ? "; " : "");
    if (trend->outliers > 0)
        text_append(speed.text, sizeof speed.text,
                    "outliers: %lld of %lld sets took up to %.1f times the usual %.3g s",
                    (long long)trend->outliers, (long long)sets,
                    trend->longest_seconds / trend->usual_seconds, trend->usual_seconds);
    return speed;
}

Tree *add_health_section(Tree *report, const Result *result) {
    const Health *health = &result->health;
    Tree *section = tree_section(report, "Health");
    for (int place = 0; place < health_named(health); place++) {
        const int node = health->worst[place];
        char line[sizeof(HostName) + 2 * sizeof(Sentence)];
        snprintf(line, sizeof line, "%s: %s, %s", health->node[node].host.text,
                 CAUSE_NAMES[health->verdict[node].cause],
                 evidence_against(health, node, result->effort.timed_seconds).text);
        tree_line(section, "Suspect", line);
    }
    if (health->suspects == 0) tree_line(section, "Suspect", "none");
    const Trend trend = trend_of(result->sets, result->effort.sets);
    tree_text(section, "Speed", "%s", sentence_for_trend(&trend, result->effort.sets).text);
    tree_count(section, "Suspect nodes", health->suspects);
    tree_number(section, "Drift (%)", 100.0 * trend.drift);
    tree_count(section, "Outlier sets", trend.outliers);
    return section;
}
