#include "report/implementation.h"

#include "base/text.h"
#include "base/version.h"
#include "benchmark/official.h"
#include "benchmark/profile.h"
#include "benchmark/signals.h"
#include "report/report.h"
#include "report/techniques.h"

/* What the reference code would report, and what users have long sized their runs by. */
static const double REFERENCE_BYTES_PER_ROW = 715.0;

static void add_device(Tree *section, const Platform *platform) {
    tree_text(section, "Device", "%s", platform->device->name);
    tree_text(section, "Instruction set", "%s", platform->device->instruction_set);
    if (platform->device->cache_per_thread > 0)
        tree_number(section, "Cache of a thread (Mbytes)",
                    (double)platform->device->cache_per_thread / 1e6);
    if (platform->choice.text[0]) tree_text(section, "Device choice", "%s", platform->choice.text);
}

static void add_placement(Tree *section, const Platform *platform) {
    Tree *placement = tree_section(section, "Placement on the first node");
    for (int rank = 0; rank < node_count(platform->node); rank++) {
        char key[32], place[256];
        snprintf(key, sizeof key, "Rank %d", rank);
        placement_describe(platform->placement, rank, place, sizeof place);
        tree_text(placement, key, "%s", place);
    }
}

static void add_warnings(Tree *section, const Job *job) {
    for (int number = 0; job_warning(job, number); number++)
        tree_line(section, "Warning", job_warning(job, number));
}

static void add_data_share(Tree *section, const Job *job, double live_bytes, double seconds) {
    tree_number(section, "Memory of the job (Gbytes)", job->plan.memory / 1e9);
    tree_number(section, "Share that the data fills (%)", 100.0 * live_bytes / job->plan.memory);
    if (!job_is_matrix_free(job))
        tree_number(section, "Data by the reference's model of 715 bytes a row (Gbytes)",
                    REFERENCE_BYTES_PER_ROW * (double)totals_of(&job->config.domain).rows[0] / 1e9);
    tree_text(section, "Official size and length", "%s",
              official_standing(job, seconds, live_bytes).text);
}

static void add_levels(Tree *section, const Result *result) {
    for (int level = 0; level < LEVELS; level++) {
        char key[32];
        snprintf(key, sizeof key, "Level %d", level);
        Tree *entry = tree_section(section, key);
        const Layout *layout = &result->layout[level];
        tree_text(entry, "Smoother", "%s", SMOOTHER_NAMES[layout->smoother]);
        if (layout->detail[0]) tree_text(entry, "Schedule", "%s", layout->detail);
        tree_number(entry, "Seconds", result->profile.seconds[ACCOUNT_CYCLE + level]);
    }
}

static void add_traffic(Tree *section, const Result *result) {
    const Effort *effort = &result->effort;
    const double bytes = profile_total_bytes(&result->profile);
    const double row_visits =
        (double)effort->totals.rows[0] * (double)effort->sets * effort->iterations;
    tree_number(section, "Bytes moved per row and iteration", bytes / row_visits);
    tree_number(section, "Bandwidth reached (GB/s)", giga_rate(bytes, effort->timed_seconds));
    if (result->bandwidth > 0.0)
        tree_number(section, "Bandwidth of plain streaming (GB/s)", result->bandwidth / 1e9);
}

void add_implementation_section(Tree *report, const Job *job, const Result *result) {
    const Kernels kernels = job->config.method.kernels;
    Tree *section = tree_section(report, "Implementation");
    tree_text(section, "Program", HPCG_PROGRAM " " HPCG_VERSION);
    tree_text(section, "Kernels", "%s", KERNEL_SET_NAMES[kernels]);
    add_techniques(section, kernels, result->techniques);
    add_device(section, &job->platform);
    if (result->variant[0]) tree_text(section, "Variant", "%s", result->variant);
    add_levels(section, result);
    add_placement(section, &job->platform);
    add_warnings(section, job);
    tree_count(section, "Slowest rank", result->profile.slowest_rank);
    tree_text(section, "Slowest rank's host", "%s", result->profile.slowest_host.text);
    add_traffic(section, result);
    tree_exact(section, "Residual to reach", result->tolerance);
    tree_count(section, "Timed sets", result->effort.sets);
    if (result->stopping_signal)
        tree_text(section, "Ended early by", "%s", signal_name(result->stopping_signal).text);
    tree_number(section, "Peak resident memory per rank (Gbytes)", result->peak_resident / 1e9);
    add_data_share(section, job, result->live_bytes, result->effort.timed_seconds);
}

void add_plan_section(Tree *report, const Job *job) {
    const Config *config = &job->config;
    const Plan *plan = &job->plan;
    const int ranks_here = node_count(job->platform.node);
    Tree *section = tree_section(report, "Plan");
    tree_count(section, "Seconds", config->seconds);
    tree_number(section, "Peak memory per rank (Gbytes)", plan->host_peak / 1e9);
    if (platform_uses_gpu(&job->platform))
        tree_number(section, "Peak GPU memory per rank (Gbytes)", plan->gpu_peak / 1e9);
    tree_count(section, "Ranks that this node's free memory holds",
               budget_ranks_that_fit(&job->budget, plan));
    tree_number(section, "Data in the timed sets (Gbytes)", plan->live / 1e9);
    add_data_share(section, job, plan->live, config->seconds);
    if (config->box_is_default) tree_text(section, "Input", REPORT_DEFAULT_BOX);
    if (config->ranks != ranks_count())
        tree_text(section, "Assumes",
                  "%d rank%s on each node, and nodes like this one; to plan for N on each, start "
                  "this under mpirun -np N",
                  ranks_here, plural(ranks_here));
    tree_text(section, "Kernels", "%s", KERNEL_SET_NAMES[config->method.kernels]);
    Tree *smoothers = tree_section(section, "Smoothers");
    for (int level = 0; level < LEVELS; level++) {
        char key[32];
        snprintf(key, sizeof key, "Level %d", level);
        tree_text(smoothers, key, "%s", SMOOTHER_NAMES[config->method.smoother[level]]);
    }
    add_device(section, &job->platform);
    add_placement(section, &job->platform);
    add_warnings(section, job);
}
