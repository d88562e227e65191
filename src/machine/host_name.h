#pragma once

typedef struct {
    char text[65]; /* Linux allows 64 bytes. */
} HostName;

/* In lower case, and with '?' for all but letters, digits and "-._", so that no name can pass for a
 * report's key or verdict. */
HostName host_name(void);
