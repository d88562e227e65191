#include "commands/dry_run.h"

#include "report/report.h"

int dry_run(const Job *job) {
    if (ranks_self() == 0) {
        Tree *plan = report_of_plan(job);
        tree_write(plan, stdout);
        tree_destroy(plan);
    }
    return STATUS_VALID;
}
