#include "machine/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char path[PATH_MAX]; /* From the top of the hierarchy, which need not be what is mounted. */
    bool is_unified;
} Membership;

/* Consumes a list such as "cpu,cpuacct". */
static bool list_holds(char *list, const char *name) {
    while (list)
        if (strcmp(strsep(&list, ","), name) == 0) return true;
    return false;
}

/* Lines read "number:controllers:path". A controller that no v1 line names belongs to v2. */
static bool find_membership(Membership *membership, const char *root, const char *controller) {
    SystemFile file;
    system_file_read(&file, "%s/proc/self/cgroup", root);
    bool found = false;
    for (char *lines = file.text; lines;) {
        char *path = strsep(&lines, "\n");
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        if (!path) continue;
        const bool is_unified = !controllers[0];
        if (!is_unified && !list_holds(controllers, controller)) continue;
        snprintf(membership->path, sizeof membership->path, "%s", path);
        membership->is_unified = is_unified;
        found = true;
        if (!is_unified) break;
    }
    return found;
}

/* `line` reads "id parent device subtree mount-point ... - type source options". */
static bool enter_mount(Cgroup *group, char *line, const Membership *membership, const char *root,
                        const char *controller) {
    char subtree[1024], point[1024], type[16], options[256];
    const char *tail = strstr(line, " - ");
    if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", subtree, point) != 2 ||
        sscanf(tail, " - %15s %*s %255s", type, options) != 2)
        return false;
    if (strcmp(type, membership->is_unified ? "cgroup2" : "cgroup") != 0) return false;
    if (!membership->is_unified && !list_holds(options, controller)) return false;
    /* A container mounts only its own subtree. */
    const size_t hidden = strcmp(subtree, "/") == 0 ? 0 : strlen(subtree);
    if (strncmp(membership->path, subtree, hidden) != 0) return false;
    const char *below = membership->path + hidden;
    if (*below && *below != '/') return false;
    group->mount_length = strlen(root) + strlen(point);
    group->is_unified = membership->is_unified;
    return snprintf(group->folder, sizeof group->folder, "%s%s%s", root, point,
                    strcmp(below, "/") == 0 ? "" : below) < (int)sizeof group->folder;
}

bool cgroup_find(Cgroup *group, const char *root, const char *controller) {
    Membership membership;
    if (!find_membership(&membership, root, controller)) return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/mountinfo", root);
    FILE *mounts = fopen(path, "r");
    if (!mounts) return false;
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (!found && getline(&line, &size, mounts) > 0)
        found = enter_mount(group, line, &membership, root, controller);
    free(line);
    fclose(mounts);
    return found;
}

bool cgroup_ascend(Cgroup *group) {
    char *slash = strrchr(group->folder + group->mount_length, '/');
    if (slash) *slash = '\0';
    return slash != NULL;
}

SystemFile cgroup_read(const Cgroup *group, const char *v1_name, const char *v2_name) {
    SystemFile file;
    system_file_read(&file, "%s/%s", group->folder, group->is_unified ? v2_name : v1_name);
    return file;
}

/* Cores' worth of time; 0 or less for no limit. v2 has "quota period" in one file. */
static double quota_of(const Cgroup *group) {
    const SystemFile quota = cgroup_read(group, "cpu.cfs_quota_us", "cpu.max");
    const SystemFile period = cgroup_read(group, "cpu.cfs_period_us", "cpu.max");
    const char *last_word = strchr(period.text, ' ');
    const double microseconds = strtod(last_word ? last_word : period.text, NULL);
    return microseconds > 0 ? system_file_number(&quota, "", 0) / microseconds : 0;
}

CpuQuota cgroup_cpu_quota(const char *root) {
    CpuQuota tightest = {0};
    Cgroup group;
    for (bool more = cgroup_find(&group, root, "cpu"); more; more = cgroup_ascend(&group)) {
        const double quota = quota_of(&group);
        struct stat status;
        if (quota <= 0 || stat(group.folder, &status) != 0) continue;
        const int cores = (int)fmin(fmax(quota, 1), INT_MAX);
        /* On a tie the ancestor binds, since more processes draw on it. */
        if (tightest.cores == 0 || cores <= tightest.cores)
            tightest = (CpuQuota){cores, status.st_ino};
    }
    return tightest;
}
