#include "commands/about.h"

#include "report/files.h"
#include "report/provenance.h"

int tell_about(Action action) {
    if (ranks_self() != 0) return STATUS_VALID;
    if (action == ACTION_HELP) {
        config_print_help(stdout);
    } else {
        Tree *build = report_of_build();
        tree_write(build, stdout);
        tree_destroy(build);
    }
    return files_flush_stdout() ? STATUS_VALID : STATUS_FAILED;
}
