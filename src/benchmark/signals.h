/* The signals that must not cost a run its result. */
#pragma once

#include "base/text.h"

/* From here on a signal that would end the program only asks for an early end, and a second one
 * ends it. A closed pipe or a limit on file size only fails the write. A signal that is already
 * ignored or handled, as under nohup or a profiler, stays so. */
void signals_install(void);

/* Collective. A signal that some rank has had, or 0. */
int signals_ask_to_stop(void);

/* Such as "SIGTERM". */
Words signal_name(int number);
