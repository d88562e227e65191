#include "machine/cpu_model.h"

#include "base/text.h"
#include "machine/system_file.h"

#include <string.h>

/* Lines read "key<tabs>: value". */
static bool append_value(CpuModel *model, const SystemFile *file, const char *key,
                         const char *words_before) {
    const char *value = system_file_after(file, key);
    if (!value) return false;
    value += strspn(value, " \t:");
    text_append(model->text, sizeof model->text, "%s%.*s", words_before, (int)strcspn(value, "\n"),
                value);
    return true;
}

CpuModel cpu_model(const char *root) {
    SystemFile file;
    system_file_read(&file, "%s/proc/cpuinfo", root);
    CpuModel model = {""};
    /* As x86, POWER and Arm have it. */
    const bool is_known = append_value(&model, &file, "model name", "") ||
                          append_value(&model, &file, "cpu\t", "") ||
                          (append_value(&model, &file, "CPU implementer", "Arm implementer ") &&
                           append_value(&model, &file, "CPU part", ", part "));
    text_disarm(model.text);
    return is_known ? model : (CpuModel){"unknown"};
}
