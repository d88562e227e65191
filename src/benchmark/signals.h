/* The signals that must not cost a run its result. */
#pragma once

#include <stdbool.h>

/* From here on SIGUSR1 only asks for an early end, and a closed pipe only loses the screen. */
void signals_install(void);

/* Collective. Whether any rank has had SIGUSR1. */
bool signals_ask_to_stop(void);
