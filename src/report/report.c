#include "report/report.h"

#include "base/text.h"
#include "benchmark/official.h"
#include "benchmark/profile.h"
#include "machine/threads.h"
#include "report/edition.h"
#include "report/health_section.h"
#include "report/implementation.h"
#include "report/provenance.h"

#define UPLOAD_ADDRESS "http://hpcg-benchmark.org"

static const char *const OPERATION_NAMES[OPERATIONS] = {"DDOT", "WAXPBY", "SpMV", "MG"};
static const char *const RAW_NAMES[OPERATIONS] = {"Raw DDOT", "Raw WAXPBY", "Raw SpMV", "Raw MG"};

static void add_slab(Tree *section, int first_ipz, int end_ipz, int nz) {
    Tree *slab = tree_item(section, "Slabs");
    tree_count(slab, "Lower ipz", first_ipz);
    tree_count(slab, "Upper ipz", end_ipz - 1);
    tree_count(slab, "nz", nz);
}

static void add_dimensions(Tree *report, const Config *config) {
    const Domain *domain = &config->domain;
    Tree *section = tree_section(report, "Machine Summary");
    tree_count(section, "Distributed Processes", config->ranks);
    tree_count(section, "Threads per processes", threads_count());

    const Box box = box_of_rank(domain, 0, 0);
    section = tree_section(report, "Global Problem Dimensions");
    tree_count(section, "Global nx", box.global[0]);
    tree_count(section, "Global ny", box.global[1]);
    tree_count(section, "Global nz", box.global[2]);

    section = tree_section(report, "Processor Dimensions");
    tree_count(section, "npx", domain->npx);
    tree_count(section, "npy", domain->npy);
    tree_count(section, "npz", domain->npz);

    section = tree_section(report, "Local Domain Dimensions");
    tree_count(section, "nx", domain->nx);
    tree_count(section, "ny", domain->ny);
    add_slab(section, 0, domain->pz > 0 ? domain->pz : domain->npz, domain->nz);
    if (domain->pz > 0) add_slab(section, domain->pz, domain->npz, domain->zu);
}

static void add_size(Tree *section, const Totals *totals, int level) {
    tree_count(section, "Number of Equations", totals->rows[level]);
    tree_count(section, "Number of Nonzero Terms", totals->nonzeros[level]);
}

static Tree *add_coarse_grid(Tree *grids, int level) {
    Tree *grid = tree_item(grids, "Levels");
    tree_count(grid, "Grid Level", level);
    return grid;
}

static void add_problem(Tree *report, const Effort *effort) {
    tree_section(report, "########## Problem Summary  ##########");
    tree_number(tree_section(report, "Setup Information"), "Setup Time", effort->setup_seconds);
    add_size(tree_section(report, "Linear System Information"), &effort->totals, 0);

    Tree *section = tree_section(report, "Multigrid Information");
    tree_count(section, "Number of coarse grid levels", LEVELS - 1);
    Tree *grids = tree_section(section, "Coarse Grids");
    for (int level = 1; level < LEVELS; level++) {
        Tree *grid = add_coarse_grid(grids, level);
        add_size(grid, &effort->totals, level);
        tree_count(grid, "Number of Presmoother Steps", 1);
        tree_count(grid, "Number of Postsmoother Steps", 1);
    }
}

/* The total is counted. The levels share it in proportion to their nonzeros. */
static void add_memory(Tree *report, const Result *result) {
    const Totals *totals = &result->effort.totals;
    double nonzeros = 0.0;
    for (int level = 0; level < LEVELS; level++) nonzeros += (double)totals->nonzeros[level];
    const double per_nonzero = result->live_bytes / 1e9 / nonzeros;

    tree_section(report, "########## Memory Use Summary  ##########");
    Tree *section = tree_section(report, "Memory Use Information");
    tree_number(section, "Total memory used for data (Gbytes)", result->live_bytes / 1e9);
    tree_number(section, "Memory used for OptimizeProblem data (Gbytes)",
                result->backend_bytes / 1e9);
    tree_number(section, "Bytes per equation (Total memory / Number of Equations)",
                result->live_bytes / (double)totals->rows[0]);
    tree_number(section, "Memory used for linear system and CG (Gbytes)",
                per_nonzero * (double)totals->nonzeros[0]);
    Tree *grids = tree_section(section, "Coarse Grids");
    for (int level = 1; level < LEVELS; level++)
        tree_number(add_coarse_grid(grids, level), "Memory used",
                    per_nonzero * (double)totals->nonzeros[level]);
}

static Tree *add_check(Tree *report, const char *key, const Checks *checks, Check check) {
    Tree *section = tree_section(report, key);
    tree_text(section, "Result", "%s", checks_pass(checks, check) ? "PASSED" : "FAILED");
    return section;
}

static void add_spectral_counts(Tree *section, int most, int limit) {
    tree_count(section, "Maximum iteration count", most);
    tree_count(section, "Expected iteration count", limit);
}

static void add_checks(Tree *report, const Checks *checks, const Effort *effort) {
    tree_section(report, "########## V&V Testing Summary  ##########");
    Tree *section = add_check(report, "Spectral Convergence Tests", checks, CHECK_SPECTRAL);
    add_spectral_counts(tree_section(section, "Unpreconditioned"), checks->spectral_plain,
                        SPECTRAL_LIMIT_PLAIN);
    add_spectral_counts(tree_section(section, "Preconditioned"), checks->spectral_preconditioned,
                        SPECTRAL_LIMIT_PRECONDITIONED);
    section = add_check(report, "Departure from Symmetry |x'Ay-y'Ax|/(2*||x||*||A||*||y||)/epsilon",
                        checks, CHECK_SYMMETRY);
    tree_number(section, "Departure for SpMV", checks->spmv_departure);
    tree_number(section, "Departure for MG", checks->mg_departure);

    tree_section(report, "########## Iterations Summary  ##########");
    section = add_check(report, "Iteration Count Information", checks, CHECK_ITERATIONS);
    tree_count(section, "Reference CG iterations per set", REFERENCE_ITERATIONS);
    tree_count(section, "Optimized CG iterations per set", effort->iterations);
    tree_count(section, "Total number of reference iterations",
               effort->sets * REFERENCE_ITERATIONS);
    tree_count(section, "Total number of optimized iterations", effort->sets * effort->iterations);

    tree_section(report, "########## Reproducibility Summary  ##########");
    section = add_check(report, "Reproducibility Information", checks, CHECK_REPRODUCIBILITY);
    tree_number(section, "Scaled residual mean", checks->residual_mean);
    tree_number(section, "Scaled residual variance", checks->residual_variance);
}

static void add_work(Tree *report, const Result *result, const Rating *rating) {
    tree_section(report, "########## Performance Summary (times in sec) ##########");
    Tree *section = tree_section(report, "Benchmark Time Summary");
    tree_number(section, "Optimization phase", result->effort.optimise_seconds);
    for (Operation operation = 0; operation < OPERATIONS; operation++)
        tree_number(section, OPERATION_NAMES[operation],
                    profile_seconds(&result->profile, operation));
    tree_number(section, "Total", result->effort.timed_seconds);

    section = tree_section(report, "Floating Point Operations Summary");
    for (Operation operation = 0; operation < OPERATIONS; operation++)
        tree_number(section, RAW_NAMES[operation], rating->flops[operation]);
    tree_number(section, "Total", rating->total_flops);
    tree_number(section, "Total with convergence overhead", rating->total_flops * rating->credit);
}

static void add_rates(Tree *report, const Result *result, const Rating *rating) {
    const char *const charged = "Total with convergence and optimization phase overhead";
    const double seconds = result->effort.timed_seconds;
    const double bytes = rating->bytes_read + rating->bytes_written;
    Tree *section = tree_section(report, "GB/s Summary");
    tree_number(section, "Raw Read B/W", giga_rate(rating->bytes_read, seconds));
    tree_number(section, "Raw Write B/W", giga_rate(rating->bytes_written, seconds));
    tree_number(section, "Raw Total B/W", giga_rate(bytes, seconds));
    tree_number(section, charged, giga_rate(bytes * rating->credit, rating->charged_seconds));

    section = tree_section(report, "GFLOP/s Summary");
    for (Operation operation = 0; operation < OPERATIONS; operation++)
        tree_number(
            section, RAW_NAMES[operation],
            giga_rate(rating->flops[operation], profile_seconds(&result->profile, operation)));
    tree_number(section, "Raw Total", giga_rate(rating->total_flops, seconds));
    tree_number(section, "Total with convergence overhead",
                giga_rate(rating->total_flops * rating->credit, seconds));
    tree_number(section, charged, rating->gflops);
}

static void add_overheads(Tree *report, const Result *result) {
    const double optimise = result->effort.optimise_seconds;
    Tree *section = tree_section(report, "User Optimization Overheads");
    tree_number(section, "Optimization phase time (sec)", optimise);
    tree_number(section, "Optimization phase time vs reference SpMV+MG time",
                result->reference_seconds > 0.0 ? optimise / result->reference_seconds : 0.0);
    if (!ranks_use_mpi()) return;
    section = tree_section(report, "DDOT Timing Variations");
    tree_number(section, "Min DDOT MPI_Allreduce time", result->profile.least_reduce_seconds);
    tree_number(section, "Max DDOT MPI_Allreduce time", result->profile.most_reduce_seconds);
    tree_number(section, "Avg DDOT MPI_Allreduce time", result->profile.mean_reduce_seconds);
}

static void conclude_invalid(Tree *section, const Edition *edition, const Checks *checks) {
    char failures[sizeof checks->failure + 128] = "";
    for (Check check = 0; check < CHECKS; check++)
        if (!checks_pass(checks, check))
            text_append(failures, sizeof failures, "%s%s: %s", failures[0] ? "; " : "",
                        check_name(check), checks->failure[check]);
    tree_text(section, edition->subject, "INVALID.");
    tree_text(section, "Failed check", "%s", failures);
    tree_text(section, "Please review the YAML file contents",
              "You may NOT submit these results for consideration.");
}

static void conclude_valid(Tree *section, const Config *config, double seconds,
                           const Rating *rating) {
    static const char *const reference_keys[] = {
        "Reference version of ComputeDotProduct used", "Reference version of ComputeSPMV used",
        "Reference version of ComputeMG used", "Reference version of ComputeWAXPBY used"};
    tree_fixed(section, "HPCG 2.4 rating for historical reasons is", rating->gflops_2_4);
    if (KERNEL_SET[config->method.kernels].storage == STORAGE_CSR)
        for (size_t key = 0; key < sizeof reference_keys / sizeof *reference_keys; key++)
            tree_text(section, reference_keys[key],
                      "Performance results are most likely suboptimal");

    if (seconds >= OFFICIAL_SECONDS) {
        tree_text(section, "Please upload results from the YAML file contents to", UPLOAD_ADDRESS);
        return;
    }
    tree_number(section, "Results are valid but execution time (sec) is", seconds);
    if (config->seconds > 0) {
        tree_count(section, "Official results execution time (sec) must be at least",
                   OFFICIAL_SECONDS);
        return;
    }
    tree_text(section, "You have selected the QuickPath option",
              "Results are official for legacy installed systems with confirmation from the HPCG "
              "Benchmark leaders.");
    tree_text(section, "After confirmation please upload results from the YAML file contents to",
              UPLOAD_ADDRESS);
}

/* Only HPCG's edition gets its version, and the sections that hold its rating. */
Tree *report_of_run(const Job *job, const Result *result) {
    const Edition *edition = edition_of(job);
    const Rating rating = rating_of(&result->effort);
    Tree *report = tree_create(edition->title);
    if (edition->is_hpcg) {
        tree_text(report, "version", "3.1");
        tree_text(report, "Release date", "March 28, 2019");
    }
    add_dimensions(report, &job->config);
    add_problem(report, &result->effort);
    add_memory(report, result);
    add_checks(report, &result->checks, &result->effort);
    add_work(report, result, &rating);
    if (edition->is_hpcg) add_rates(report, result, &rating);
    add_overheads(report, result);
    if (result->health.nodes > 0) add_health_section(report, result);
    add_provenance_section(report, job, result);
    add_implementation_section(report, job, result);

    Tree *summary = tree_section(report, "Final Summary");
    if (!checks_all_pass(&result->checks)) {
        conclude_invalid(summary, edition, &result->checks);
        return report;
    }
    tree_fixed(summary, edition->rating, rating.gflops);
    if (edition->is_hpcg)
        conclude_valid(summary, &job->config, result->effort.timed_seconds, &rating);
    return report;
}

Tree *report_so_far(const Job *job, const Result *result) {
    const Effort *effort = &result->effort;
    Tree *report = tree_create(UNFINISHED_EDITION.title);
    add_dimensions(report, &job->config);
    add_problem(report, effort);
    Tree *section = tree_section(report, "So far");
    tree_text(section, "Kernels", "%s", KERNEL_SET_NAMES[job->config.method.kernels]);
    tree_number(section, "Optimization phase", effort->optimise_seconds);
    tree_count(section, "Iterations per set", effort->iterations);
    tree_count(section, "Timed sets", effort->sets);
    tree_number(section, "Timed seconds", effort->timed_seconds);
    add_provenance_section(report, job, result);
    tree_fixed(tree_section(report, "Final Summary"), UNFINISHED_EDITION.rating,
               rating_of(effort).gflops);
    return report;
}

Tree *report_of_plan(const Job *job) {
    const Totals totals = totals_of(&job->config.domain);
    Tree *report = tree_create("");
    add_dimensions(report, &job->config);
    add_size(tree_section(report, "Linear System Information"), &totals, 0);
    add_plan_section(report, job);
    return report;
}
