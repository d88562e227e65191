#include "benchmark/official.h"

#include "base/text.h"

static bool fills_enough(double live_bytes, double memory) {
    return 100.0 * live_bytes >= OFFICIAL_PERCENT * memory;
}

Standing official_standing(const Job *job, double seconds, double live_bytes) {
    if (job_is_matrix_free(job))
        return (Standing){.text = "no: matrix-free kernels are outside HPCG's rules"};
    if (job->config.tolerance > 0)
        return (Standing){
            .text = "no: --tolerance skips the reference solve, so this is only an estimate"};

    const bool is_long = seconds >= OFFICIAL_SECONDS;
    const bool is_large = fills_enough(live_bytes, job->plan.memory);
    Standing standing = {.is_official = is_long && is_large};
    char *text = standing.text;
    const size_t size = sizeof standing.text;
    text_append(text, size, "%s", standing.is_official ? "yes" : "no: it needs ");
    if (!is_long) text_append(text, size, "%d s (--rt=%d)", OFFICIAL_SECONDS, OFFICIAL_SECONDS);
    if (!is_long && !is_large) text_append(text, size, " and ");
    if (!is_large)
        text_append(text, size, "a quarter of the memory (--memory=%d%%)", OFFICIAL_PERCENT);
    if (is_large && !fills_enough(live_bytes, job->plan.installed))
        text_append(
            text, size,
            "; but a cgroup or its NUMA nodes limit the job, and its data fills only %.1f%% of the "
            "installed memory",
            100.0 * live_bytes / job->plan.installed);
    return standing;
}
