#include "report/trial_table.h"

#include "report/screen.h"

void table_begin_contest(FILE *screen, const char *subject) {
    say(screen, "%s\n  %-20s%-25s%6s%7s%12s%10s%8s\n", subject, "Box", "Smoother", "Block", "Cache",
        "Iterations", "GFLOP/s", "Spread");
}

void table_show_trial(FILE *screen, const Trial *trial, const char *remark) {
    static const char *const reasons[] = {[TRIAL_NEW] = "not tried",
                                          [TRIAL_FAILED] = "FAILED",
                                          [TRIAL_TOO_LARGE] = "skipped: does not fit in memory",
                                          [TRIAL_REPEAT] = "skipped: the same as an earlier one"};
    const Method *method = &trial->config.method;
    say(screen, "  %-20s%-25s%6s%7s", words_for_box(&trial->config.domain).text,
        words_for_smoothers(method->smoother).text,
        method->block_size ? words_for_count(method->block_size).text : "auto",
        method->cache ? words_for_size(method->cache).text : "auto");
    if (trial->state != TRIAL_SOUND) {
        say(screen, "  %s\n", reasons[trial->state]);
        return;
    }
    char spread[32] = "-";
    if (trial->samples.count > 1)
        snprintf(spread, sizeof spread, "%.1f%%", 100.0 * samples_spread(&trial->samples));
    say(screen, "%12d%10.3f%8s%s%s\n", trial->iterations, samples_median(&trial->samples), spread,
        remark[0] ? "  " : "", remark);
}

void table_show_winner(FILE *screen, const Trial *winner, double lead) {
    const Method *method = &winner->config.method;
    say(screen, "Best: %s, smoother %s", words_for_box(&winner->config.domain).text,
        words_for_smoothers(method->smoother).text);
    if (method->block_size) say(screen, ", block size %d", method->block_size);
    if (method->cache) say(screen, ", cache %s", words_for_size(method->cache).text);
    say(screen, ": about %.3f GFLOP/s, ", samples_median(&winner->samples));
    if (lead > 0.0)
        say(screen, "%.1f%% above the given settings\n", 100.0 * lead);
    else
        say(screen, "the given settings, since nothing led by more than the spread\n");
}
