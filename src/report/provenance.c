#include "report/provenance.h"

#include "base/build_info.h"
#include "base/text.h"
#include "base/version.h"
#include "config/dat_writer.h"
#include "machine/inquiry.h"
#include "machine/system_file.h"

#include <string.h>

static void add_build(Tree *section) {
    tree_verbatim(section, "Source revision", BUILD_INFO.revision);
    tree_verbatim(section, "Compiler", BUILD_INFO.compiler);
    tree_verbatim(section, "Compiler flags", BUILD_INFO.flags);
    if (BUILD_INFO.cuda_compiler[0])
        tree_verbatim(section, "CUDA compiler", BUILD_INFO.cuda_compiler);
    tree_text(section, "Features", "%s", BUILD_INFO.features);
    char library[256];
    inquire_library(library, sizeof library);
    tree_verbatim(section, "MPI library", library);
}

/* The file lists the modes, with the one in force in brackets. */
static void add_huge_pages(Tree *section) {
    SystemFile modes;
    system_file_read(&modes, "/sys/kernel/mm/transparent_hugepage/enabled");
    const char *bracket = strchr(modes.text, '[');
    const char *mode = bracket ? bracket + 1 : "unknown";
    tree_text(section, "Huge pages", "%.*s", (int)strcspn(mode, "]"), mode);
}

void add_provenance_section(Tree *report, const Job *job, const Result *result) {
    const Config *config = &job->config;
    const Set *last = &result->sets[result->effort.sets - 1];
    Tree *section = tree_section(report, "Provenance");
    if (config->label[0]) tree_verbatim(section, "Label", config->label);
    tree_text(section, "Timed sets began (UTC)", "%s", words_for_utc(result->sets->start).text);
    tree_text(section, "Timed sets ended (UTC)", "%s",
              words_for_utc(last->start + last->seconds).text);
    tree_verbatim(section, "Command line", config->command_line);
    char settings[1024];
    config_spell_options(config, settings, sizeof settings);
    tree_verbatim(section, "Settings", settings);
    add_build(section);
    tree_verbatim(section, "CPU model", job->platform.cpu_model.text);
    if (platform_uses_gpu(&job->platform))
        tree_verbatim(section, "GPU model", job->platform.device->name);
    tree_count(section, "Nodes", job->platform.nodes);
    add_huge_pages(section);
}

Tree *report_of_build(void) {
    Tree *report = tree_create(HPCG_PROGRAM " " HPCG_VERSION " (HPCG 3.1)");
    add_build(report);
    return report;
}
