#include "commands/dry_run.h"

#include "report/files.h"
#include "report/report.h"

int dry_run(const Job *job) {
    if (ranks_self() != 0) return STATUS_VALID;
    Tree *plan = report_of_plan(job);
    tree_write(plan, stdout);
    tree_destroy(plan);
    return files_flush_stdout() ? STATUS_VALID : STATUS_FAILED;
}
