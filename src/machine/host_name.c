#include "machine/host_name.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

HostName host_name(void) {
    HostName name = {""};
    gethostname(name.text, sizeof name.text - 1);
    for (char *at = name.text; *at; at++)
        *at = isalnum((unsigned char)*at) || strchr("-._", *at) ? (char)tolower(*at) : '?';
    return name;
}
