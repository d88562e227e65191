/* Reads the configuration, prepares the job, and runs, plans or tunes it. */
#include "benchmark/job.h"
#include "benchmark/signals.h"
#include "commands/about.h"
#include "commands/dry_run.h"
#include "commands/run.h"
#include "commands/tune.h"
#include "report/files.h"
#include "report/json.h"
#include "report/screen.h"

static bool read_config(Config *config, int argc, char **argv, Refusal *refusal) {
    const bool accepted =
        ranks_self() != 0 || config_read(config, argc, argv, ranks_count(), refusal);
    if (!all_accept(accepted, refusal)) return false;
    ranks_broadcast(config, sizeof *config, 0);
    return true;
}

static bool check_request(const Config *config, Refusal *refusal) {
    if (config->json && !json_is_available())
        return refuse(refusal, "--json needs the Jansson library, and this build has none. "
                               "Install it and build again, or leave --json out.");
    return all_accept(ranks_self() != 0 || files_check_folder(config->output, refusal), refusal);
}

static int act(const Config *config, Refusal *refusal) {
    if (config->action == ACTION_HELP || config->action == ACTION_VERSION)
        return tell_about(config->action);
    if (!check_request(config, refusal)) return STATUS_REFUSED;
    Job *job = job_create(config, refusal);
    if (!job) return STATUS_REFUSED;
    screen_warn(ranks_self() == 0 ? stderr : NULL, job);
    const int status = config->action == ACTION_DRY_RUN ? dry_run(job)
                       : config->action == ACTION_TUNE  ? tune(job, refusal)
                                                        : run_benchmark(job, refusal);
    job_destroy(job);
    return status;
}

int main(int argc, char **argv) {
    signals_install();
    ranks_start(&argc, &argv);

    Config config = {0};
    Refusal refusal = {{0}};
    int status =
        read_config(&config, argc, argv, &refusal) ? act(&config, &refusal) : STATUS_REFUSED;
    if (status == STATUS_REFUSED && ranks_self() == 0) fprintf(stderr, "xhpcg: %s\n", refusal.text);

    /* A launcher ends every rank when the first one fails, so none leaves before rank 0 has had
     * its say; and only rank 0 knows whether the files were written. */
    fflush(stdout);
    ranks_broadcast(&status, sizeof status, 0);
    ranks_stop();
    return status;
}
